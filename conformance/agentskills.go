package conformance

import (
	"bytes"
	_ "embed" // for the suite's file
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
)

// DefaultSkillsDir is the default of [AgentSkills.SkillsDir].
const DefaultSkillsDir = ".agents/skills"

//go:embed suites/agent-skills.jsonl
var agentSkillsFile []byte

// AgentSkills is the suite for any client of the Agent Skills standard. Each of its
// cases has a [Level], and assumes no agent's wording or order.
type AgentSkills struct {
	SkillsDir string // where the cases keep skills, below the project and the home folder; optional
	Profile   string // the profile that the cases open; optional
}

// Cases returns the suite's cases.
func (s AgentSkills) Cases() ([]Case, error) {
	data := agentSkillsFile
	if s.SkillsDir != "" {
		dir := path.Clean(filepath.ToSlash(s.SkillsDir))
		if !filepath.IsLocal(dir) || dir == "." || dir[0] == '~' {
			return nil, fmt.Errorf("the skills folder %q must be a relative path to a sub-folder, such as %s",
				s.SkillsDir, DefaultSkillsDir)
		}
		quoted, _ := json.Marshal(dir) // a string always encodes
		data = bytes.ReplaceAll(data, []byte(DefaultSkillsDir), quoted[1:len(quoted)-1])
	}
	return readCases("suites/agent-skills.jsonl", bytes.NewReader(data), s.Profile)
}
