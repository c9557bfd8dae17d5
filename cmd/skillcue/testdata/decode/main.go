// Command decode is the least that a hook can do: it decodes its payload.
package main

import (
	"encoding/json"
	"os"
)

func main() {
	var payload map[string]json.RawMessage
	if json.NewDecoder(os.Stdin).Decode(&payload) != nil {
		os.Exit(1)
	}
}
