// Skillcue shows which skills enter an AI agent's prompt, and why. Run
// "skillcue --help" for its commands.
package main

import (
	"os"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/cli"
)

func main() { os.Exit(cli.Main()) }
