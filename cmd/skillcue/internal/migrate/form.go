package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A form is how OpenHands needs one key to be written. Text is quoted with
// [strconv.Quote], whose escapes are all YAML's too.
type form struct {
	key     string
	value   string                       // all after the colon
	accepts func(frontmatter.Value) bool // reports whether a value as it stands will do
}

// formOf returns the form in which a key gives its part of want.
func formOf(entry frontmatter.Entry, want *skill.Skill) form {
	switch key := skill.FoldKey(entry.Key); key {
	case "name":
		isName := func(v frontmatter.Value) bool { return v.Python() == want.Name }
		return form{key, " " + strconv.Quote(want.Name), isName}
	case "description":
		return textForm(key, want.Description)
	case "license":
		return textForm(key, want.License)
	case "compatibility":
		return textForm(key, want.Compatibility)
	case "triggers":
		return form{key, list(want.Triggers), func(v frontmatter.Value) bool {
			// A task gains its /NAME while it loads, and a path rule's triggers are not used.
			written := lists.Keep(want.Triggers, func(trigger string) bool { return trigger != "/"+want.Name })
			return isList(v, want.Triggers) || want.Kind == skill.Task && isList(v, written) ||
				want.Kind == skill.Path && v.Type() == frontmatter.List
		}}
	case "paths", "globs", "applyto":
		return form{"paths", list(want.Paths), func(v frontmatter.Value) bool {
			isUnquoted := func(glob frontmatter.Value) bool { return glob.Node.Style == 0 }
			return isList(v, want.Paths) && !slices.ContainsFunc(v.Items(), isUnquoted)
		}}
	case "inputs":
		return inputsForm(want)
	case "disablemodelinvocation":
		value := strconv.FormatBool(want.DisableModelInvocation)
		return form{"disable-model-invocation", " " + value, func(v frontmatter.Value) bool {
			return want.Kind == skill.Path || v.JavaScript() == value
		}}
	case "allowedtools":
		return form{"allowed-tools", list(want.AllowedTools), func(v frontmatter.Value) bool {
			return v.Type() == frontmatter.Text || v.Type() == frontmatter.List
		}}
	case "metadata":
		return anyForm(key, entry)
	case "mcptools":
		return anyForm("mcp_tools", entry)
	}
	return anyForm(entry.Key, entry)
}

// anyForm is that of a key whose value need only be valid YAML.
func anyForm(key string, entry frontmatter.Entry) form {
	return form{key, " " + strconv.Quote(entry.Text()), func(frontmatter.Value) bool { return true }}
}

func textForm(key, want string) form {
	accepts := func(v frontmatter.Value) bool { return isText(v, want) || want == "" && v.Missing() }
	return form{key, " " + strconv.Quote(want), accepts}
}

func inputsForm(want *skill.Skill) form {
	var b strings.Builder
	for _, input := range want.Inputs {
		fmt.Fprintf(&b, "\n  - name: %q\n    description: %q", input.Name, input.Description)
	}
	if len(want.Inputs) == 0 {
		b.WriteString(" []")
	}
	isInput := func(item frontmatter.Value, input skill.Input) bool {
		return isText(item.Get("name"), input.Name) && isText(item.Get("description"), input.Description)
	}
	return form{"inputs", b.String(), func(v frontmatter.Value) bool {
		return want.Kind == skill.Path ||
			v.Type() == frontmatter.List && slices.EqualFunc(v.Items(), want.Inputs, isInput)
	}}
}

func list(items []string) string {
	if len(items) == 0 {
		return " []"
	}
	var b strings.Builder
	for _, item := range items {
		b.WriteString("\n  - " + strconv.Quote(item))
	}
	return b.String()
}

func isText(v frontmatter.Value, want string) bool {
	return v.Type() == frontmatter.Text && text.Trim(v.Node.Value) == want
}

func isList(v frontmatter.Value, want []string) bool {
	isItem := func(item frontmatter.Value, want string) bool {
		return item.Type() == frontmatter.Text && item.Node.Value == want
	}
	return v.Type() == frontmatter.List && slices.EqualFunc(v.Items(), want, isItem)
}
