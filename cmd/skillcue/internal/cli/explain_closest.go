package cli

import (
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/rank"
)

// A closeSkill is one whose description shares words with a message.
type closeSkill struct {
	Name        string   `json:"name"`
	SharedWords []string `json:"shared_words"`
}

// closest leaves out what has fired.
func (p *project) closest(q skillcue.Question, found []skillcue.Explanation) (skills []closeSkill) {
	const most = 3
	if q.Message == "" {
		return nil
	}
	for _, m := range rank.New(p.Loaded().Skills).Search(q.Message, most) {
		hasFired := slices.ContainsFunc(found, func(e skillcue.Explanation) bool {
			return e.Source == m.Skill.Source && slices.Contains(sections[0].reasons, e.Reason)
		})
		if m.Words != nil && !hasFired && (q.Skill == "" || q.Skill == m.Skill.Name) {
			skills = append(skills, closeSkill{m.Skill.Name, m.Words})
		}
	}
	return skills
}

func (p *project) printClosest(skills []closeSkill) {
	if skills == nil {
		return
	}
	p.out.Printf("%s %s\n", p.out.Paint(ui.Strong, "Closest descriptions."), p.out.Paint(ui.Faint, rank.Caveat))
	var rows [][]ui.Cell
	for _, s := range skills {
		rows = append(rows, []ui.Cell{{Text: "  " + s.Name}, {Text: fewNames(s.SharedWords)}})
	}
	p.out.Table(nil, rows)
	p.out.Printf("\n")
}
