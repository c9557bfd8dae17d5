// This program is a small, sound loader of Agent Skills, in the wrapper that docs/conformance.md shows.
package main

import (
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// A Skill is what one SKILL.md holds.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Body        string `json:"body" yaml:"-"`
}

var (
	fenced    = regexp.MustCompile(`(?ms)\A\x{feff}?---[ \t\r]*\n(.*?)^---[ \t\r]*$(.*)`)
	bareColon = regexp.MustCompile(`(?m)^description: ([^"'].*: .*)$`)
)

// Load returns the skills below each root. The first skill of a name wins.
func Load(roots ...string) []Skill {
	skills := []Skill{}
	seen := map[string]bool{}
	for _, root := range roots {
		dir := filepath.Join(root, ".agents", "skills")
		entries, _ := os.ReadDir(dir) // a root need not have skills
		for _, entry := range entries {
			skill, ok := read(filepath.Join(dir, entry.Name(), "SKILL.md"))
			if !ok {
				log.Printf("%s is not a skill", entry.Name())
			} else if !seen[skill.Name] {
				seen[skill.Name] = true
				skills = append(skills, skill)
			}
		}
	}
	return skills
}

func read(path string) (skill Skill, ok bool) {
	data, err := os.ReadFile(path)
	parts := fenced.FindSubmatch(data)
	if err != nil || parts == nil {
		return skill, false
	}
	err = yaml.Unmarshal(parts[1], &skill)
	if err != nil {
		err = yaml.Unmarshal(bareColon.ReplaceAll(parts[1], []byte("description: >-\n  $1")), &skill)
	}
	skill.Body = strings.TrimSpace(string(parts[2]))
	return skill, err == nil && skill.Name != "" && skill.Description != ""
}
