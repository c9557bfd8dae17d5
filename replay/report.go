package replay

import (
	"fmt"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A Report is the result of a replay. Its strings may hold text from the inputs
// and the skills, so make them safe before showing them.
type Report struct {
	Messages      int `json:"messages"`
	Conversations int `json:"conversations"`
	Skipped       int `json:"skipped"` // bad lines
	Files         int `json:"files"`
	Passed        int `json:"passed"`  // files in a folder that are no transcripts
	Touches       int `json:"touches"` // of paths inside the recorded working folder
	Calls         int `json:"calls"`   // of tools
	Compactions   int `json:"compactions"`
	Untyped       int `json:"untyped"`             // transcripts with a model's answers and nothing typed
	Elsewhere     int `json:"elsewhere,omitempty"` // messages that [Options.ProjectOnly] left out

	History *History `json:"history,omitempty"` // nil unless the input is commits

	// Findings are what is worth acting on, the most pressing first. See also [Report.After].
	Findings []Finding `json:"findings"`
	Outcome
	Against *Comparison `json:"against,omitempty"`

	// These are the first 100 of Skipped, Passed and Untyped.
	BadLines     []Problem `json:"bad_lines,omitempty"`
	PassedFiles  []Problem `json:"passed_files,omitempty"`
	UntypedFiles []Problem `json:"untyped_files,omitempty"`
}

// An Outcome is what one project's skills did with the messages.
type Outcome struct {
	Profile      string        `json:"profile"`
	Workdir      string        `json:"workdir"`
	TriggerScope trigger.Scope `json:"trigger_scope"`

	Fires int `json:"fires"`
	// Reached is the number of conversations into which a skill fired or was invoked.
	Reached int     `json:"reached"`
	Cost    Cost    `json:"tokens_per_conversation"`
	Skills  []Skill `json:"skills"` // the costliest first
	// Together is the 20 pairs of skills that most often came into one conversation.
	Together []Pair `json:"together"`
	// OtherInvocations are recorded invocations of skills that are not loaded.
	OtherInvocations []Count `json:"other_invocations,omitempty"`
	// Unused is what each agent would gain without the skills that nothing used.
	Unused []Removal `json:"unused,omitempty"`
	// NotOffered are the unused skills that were in no such agent's catalog.
	NotOffered []string `json:"not_offered,omitempty"`

	Labels      *Labels            `json:"labels,omitempty"` // nil if no message has a label
	Chooser     *ChooserCalls      `json:"chooser,omitempty"`
	Ranking     *Ranking           `json:"ranking,omitempty"`
	Diagnostics []skill.Diagnostic `json:"diagnostics,omitempty"` // of the load and the catalog
}

// Cost is the estimated tokens that skills add to the average conversation. Text
// counts once, where it enters, and not again for each request or compaction.
type Cost struct {
	AlwaysOn float64 `json:"always_on"`
	Catalog  float64 `json:"catalog"`
	Fired    float64 `json:"fired"`
	Invoked  float64 `json:"invoked"` // by the recorded model, or by the chooser
	Total    float64 `json:"total"`
	// AllAlwaysOn is the cost of having every skill's body in the prompt instead.
	AllAlwaysOn float64 `json:"all_always_on"`
}

// Status says what a replay could learn of a skill.
type Status string

// The statuses.
const (
	Fired         Status = "fired" // or the chooser chose it
	NeverFired    Status = "never-fired"
	SlashOnly     Status = "slash-only" // only /NAME brings it in, and nobody typed that
	Used          Status = "used"       // the model chooses it, and the transcripts record a use
	Unused        Status = "unused"
	TooNew        Status = "too-new"        // it has no use, but came after the conversations
	NotMeasurable Status = "not-measurable" // it needs invocations, touches or calls that are not recorded
	AlwaysOn      Status = "always-on"
	LeftOut       Status = "left-out" // not for this model or selection
)

// isUnplayed reports whether a model decides when the skill comes in, and no chooser stood in for it.
func (s Status) isUnplayed() bool {
	return s == Used || s == Unused || s == TooNew || s == NotMeasurable
}

// A Skill is what one skill did.
type Skill struct {
	Name         string     `json:"name"`
	DeclaredName string     `json:"declared_name,omitempty"` // in its front matter
	ID           skill.ID   `json:"id"`
	Kind         skill.Kind `json:"kind"`
	Source       string     `json:"source"`
	Status       Status     `json:"status"`

	// Fires counts keywords, paths, held calls and /NAME. URLOrCode is how many of them
	// came from a message that has the skill's keywords only in a URL or in code.
	Fires     int `json:"fires"`
	URLOrCode int `json:"url_or_code"`
	// Invocations are those that the transcripts record, and Chosen the chooser's.
	Invocations int `json:"invocations"`
	Chosen      int `json:"chosen"`
	// Uses also counts readings of its SKILL.md, and sub-agents. Observed is what could have used it.
	Uses     Uses   `json:"uses,omitzero"`
	Observed Period `json:"observed,omitzero"`
	// Conversations is how many it came into, and Share their part of all.
	Conversations int     `json:"conversations"`
	Share         float64 `json:"share"`
	// NearMisses counts the messages that almost fired it while it was not in the prompt.
	NearMisses int `json:"near_misses"`

	// Tokens is all that its fires and invocations injected, URLOrCodeTokens included.
	Tokens          int `json:"tokens"`
	URLOrCodeTokens int `json:"url_or_code_tokens"`
	// AlwaysOnTokens is its part of Cost.AlwaysOn, for each conversation.
	AlwaysOnTokens int `json:"always_on_tokens"`
	BodyTokens     int `json:"body_tokens"`
	// MeanTokens is what it adds to the average conversation, without its line in the catalog.
	MeanTokens float64 `json:"tokens_per_conversation"`
	// CatalogTokens is its name and description, as one catalog shows them.
	CatalogTokens int `json:"catalog_tokens"`

	Triggers []Trigger `json:"triggers,omitempty"` // as declared, and then any other cause
}

// A Cause is what brought a skill in.
type Cause string

// The causes.
const (
	ByKeyword Cause = "keyword"
	ByPath    Cause = "path"
	ByCall    Cause = "call"
	BySlash   Cause = "slash"
	ByChooser Cause = "chooser"
)

// A Trigger is what one keyword, glob, call pattern or slash command did, or the chooser.
// A fire belongs to the first keyword declared that the message holds.
type Trigger struct {
	Text      string `json:"text"`
	Cause     Cause  `json:"cause"`
	Fires     int    `json:"fires"`
	URLOrCode int    `json:"url_or_code"`
	Tokens    int    `json:"tokens"`
	// Conversations is how many it fired in, and Share their part of all.
	Conversations int     `json:"conversations"`
	Share         float64 `json:"share"`
	// Matches counts the messages that hold the keyword, or the calls that match, whether or not it fired.
	Matches    int        `json:"matches"`
	Samples    []Sample   `json:"samples,omitempty"` // the first in prose, then the first in a URL or code
	NearMisses []NearMiss `json:"near_misses,omitempty"`
	// Calls are the ten commands, paths or tools that a call pattern matched most often.
	Calls []Count `json:"calls,omitempty"`
}

// A NearMiss is one way in which messages almost held a keyword.
type NearMiss struct {
	Kind     trigger.Miss `json:"kind"`
	Messages int          `json:"messages"`
	Forms    []Count      `json:"forms,omitempty"` // the five most common, in lower case
	Samples  []Sample     `json:"samples,omitempty"`
}

// A Count is how often a name or a word occurred.
type Count struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// A Pair is two skills, and the number of conversations that had both.
type Pair struct {
	Skills        [2]string `json:"skills"`
	Conversations int       `json:"conversations"`
	// Overlap is Conversations as a part of those that had either.
	Overlap float64 `json:"overlap"`
}

// A Problem is a line or a file that was not replayed, or a failed call of the chooser.
type Problem struct {
	File  string `json:"file"`
	Line  int    `json:"line"` // 0 for a whole file
	Cause string `json:"cause"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Cause)
}

// A Fire is one injection, as [Options.OnFire] gets it. It holds no text of the message.
type Fire struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Conversation numbers the conversations of a run, from 1. ConversationID is
	// the input's own name for it, if it has one.
	Conversation   int    `json:"conversation"`
	ConversationID string `json:"conversation_id"`

	Skill   string   `json:"skill"`
	ID      skill.ID `json:"id"`
	Cause   Cause    `json:"cause"`
	Trigger string   `json:"trigger"`
	// Place is prose if any of the skill's keywords stands in prose. It is empty
	// unless Cause is ByKeyword.
	Place  trigger.Place `json:"place"`
	Path   string        `json:"path"` // the touched file
	Tokens int           `json:"tokens"`
}
