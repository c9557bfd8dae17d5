package rank_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/rank"
	"github.com/skillcue/skillcue/skill"
)

func library() *rank.Index {
	return rank.New([]*skill.Skill{
		{Name: "migrations", Description: "Writes database migrations.", Body: "Never drop a column."},
		{Name: "pdf", Description: "Fills in and merges PDF forms."},
		{Name: "jobsearch", Description: "Finds work."},
		{Name: "zh", Description: "评审需求文档，设计测试用例。"},
		{Name: "ja", Description: "請求書を作成します。"},
		{Name: "rule", Kind: skill.Path, Description: "Applies to database files."},
		{Name: "hidden", DisableModelInvocation: true, Description: "Drops the database."},
	})
}

func TestSearch(t *testing.T) {
	for message, want := range map[string][]string{
		"migrating our databases":    {"migrations"},
		"ＰＤＦ form for the database":  {"pdf", "migrations"},
		"rename this column":         {"migrations"},
		"search":                     {"jobsearch"},
		"帮我写几个测试用例":                  {"zh"},
		"請求書をお願いします":                 {"ja"},
		"could you do it for nation": nil,
		"":                           nil,
	} {
		var got []string
		for _, m := range library().Search(message, 5) {
			got = append(got, m.Skill.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", message, got, want)
		}
	}
}

func TestASubjectOutweighsWordsOfAnyRequest(t *testing.T) {
	index := rank.New([]*skill.Skill{
		{Name: "wine", Description: "Gives detailed information on grapes."},
		{Name: "rentals", Description: "Compares flats and houses."},
	})
	if got := index.Search("detailed information on flats", 1)[0].Skill.Name; got != "rentals" {
		t.Errorf("%s comes first", got)
	}
}

func TestTheToolNeedsAQuery(t *testing.T) {
	result, err := library().Call([]byte(`{"query": "merge forms"}`))
	if err != nil || !strings.Contains(result, "- pdf: Fills in") {
		t.Errorf("got %q, %v", result, err)
	}
	if _, err := library().Call([]byte(`{"q": 1}`)); err == nil {
		t.Error("a call with no query was answered")
	}
}

func ExampleIndex_Search() {
	index := rank.New([]*skill.Skill{
		{Name: "pdf", Description: "Fills in and merges PDF forms."},
		{Name: "release", Description: "Tags and publishes a version."},
	})
	for _, m := range index.Search("I am merging two forms", 5) {
		fmt.Println(m.Skill.Name, m.Words)
	}
	// Output: pdf [merging forms]
}
