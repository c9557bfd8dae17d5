package main

import (
	"encoding/json"
	"log"
	"os"
)

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var skills []Skill // with the JSON keys name, description and body
	for in.More() {
		var request struct{ Op, Workdir, Home string }
		if err := in.Decode(&request); err != nil {
			log.Fatal(err)
		}
		reply := map[string]any{"ok": true}
		switch request.Op {
		case "open":
			skills = Load(request.Workdir, request.Home) // your loader
		case "list":
			reply["skills"] = skills
		default:
			reply = map[string]any{"ok": false, "error": map[string]string{"code": "unknown-op"}}
		}
		if err := out.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}
