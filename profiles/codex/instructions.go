package codex

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const (
	overrideFile    = "AGENTS.override.md"
	defaultMaxBytes = 32 << 10
)

// firstOf finds a folder's instruction file, which is the first of its names that exists.
type firstOf struct {
	names      []string
	skipsBlank bool // a blank file does not hide the next
}

func (f firstOf) Wants(name string) bool { return slices.Contains(f.names, name) }

func (f firstOf) Find(s *loader.Search) {
	winner := ""
	for i, name := range f.names {
		if slices.Contains(f.names[:i], name) {
			continue
		}
		file := s.Add(name, skill.Instructions)
		switch {
		case file == nil || !file.Loads():
		case winner != "":
			file.PassOver("copy into that file what should still apply",
				"Codex reads one instruction file of a folder, and here that is %s", winner)
		case !f.skipsBlank || !isBlank(file.Node):
			winner = name
		}
	}
}

func isBlank(file parse.Node) bool {
	data, err := file.ReadFile()
	return err == nil && strings.TrimSpace(string(data)) == ""
}

// readInstructions takes the text as it is. Bad bytes stay until the limit has been applied.
func readInstructions(f *parse.File) { reading.RawInstructions(f, "Codex") }

// limitInstructions shares the project's bytes among its files, given from the top down.
func (l *load) limitInstructions(files []*parse.File) {
	const remedy = "shorten the project's instruction files, or raise project_doc_max_bytes in config.toml"
	limit := max(reading.ValueOr(l.MaxBytes, defaultMaxBytes), 0)
	room := limit
	for _, f := range files {
		s := &f.Skill
		switch {
		case scopeOf(s) != projectScope:
		case l.untrusted:
			f.PassOver("trust the project in Codex", "Codex reads no instruction file of an untrusted project")
		case room == 0:
			f.PassOver(remedy,
				"the files above it use up the %d bytes that Codex allows for a project's instructions", limit)
		case len(s.Body) > room:
			f.Warn(skill.CodeOverLimit, 1+strings.Count(s.Body[:room], "\n"), remedy,
				"Codex allows %d bytes for a project's instructions, so it drops the last %d bytes of this file",
				limit, len(s.Body)-room)
			s.Body, room = s.Body[:room], 0
		default:
			room -= len(s.Body)
		}
		s.Body = reading.ReplaceBadBytes(s.Body)
	}
}
