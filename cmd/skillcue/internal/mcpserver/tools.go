package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/rank"
	"github.com/skillcue/skillcue/skill"
)

// The tools have the same names under every profile, so that a client's permissions hold.
const (
	skillTool = "invoke_skill"
	matchTool = "match_skills"
	listTool  = "list_skills"
)

func toolOf(t skillcue.Tool) *mcp.Tool {
	return &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema}
}

// addTools adds the tools that never change.
func (s *server) addTools(v *view) {
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	files := toolOf(v.conv.FileTool())
	files.Annotations = readOnly
	s.mcp.AddTool(files, s.readFile)
	mcp.AddTool(s.mcp, &mcp.Tool{
		Name: matchTool, Annotations: readOnly,
		Description: "Returns the skills whose keywords a message holds, and the rules that apply to a file. " +
			"Give a message, a path, or both.",
	}, s.match)
	search := toolOf(rank.Tool())
	search.Annotations = readOnly
	s.mcp.AddTool(search, s.search)
	s.mcp.AddTool(&mcp.Tool{
		Name: listTool, Annotations: readOnly, InputSchema: json.RawMessage(`{"type":"object"}`),
		Description: "Returns the rules that always apply in this project, " +
			"and the name and description of every skill.",
	}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return answer(s.view.Load().opening, nil), nil
	})
}

// answer returns text, and after it what the engine had to say of it.
func answer(text string, diagnostics []skill.Diagnostic) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	for _, d := range diagnostics {
		result.Content = append(result.Content, &mcp.TextContent{Text: d.String()})
	}
	return result
}

// refusal puts err in the result. A protocol error would not reach the model.
func refusal(err error) (*mcp.CallToolResult, error) {
	var result mcp.CallToolResult
	result.SetError(err)
	return &result, nil
}

func (s *server) invoke(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	conv := s.view.Load().conv
	call, err := conv.ParseCall(req.Params.Arguments)
	if err != nil {
		return refusal(err)
	}
	invocation, err := conv.Invoke(ctx, call)
	if err != nil {
		return refusal(err)
	}
	return answer(invocation.ToolResult, invocation.Diagnostics), nil
}

// search ranks the skills that the model may invoke now.
func (s *server) search(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	members, err := s.view.Load().conv.Members(ctx)
	if err != nil {
		return refusal(err)
	}
	var skills []*skill.Skill
	for _, m := range members {
		if m.ByModel {
			named := *m.Skill
			named.Name = m.Name
			skills = append(skills, &named)
		}
	}
	text, err := rank.New(skills).Call(req.Params.Arguments)
	if err != nil {
		return refusal(err)
	}
	return answer(text, nil), nil
}

func (s *server) readFile(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	// ReadFile reports input that is malformed. It reads the key "path" in this exact case.
	var input map[string]any
	_ = json.Unmarshal(req.Params.Arguments, &input)
	if name, _ := input["path"].(string); slices.ContainsFunc(strings.Split(filepath.ToSlash(name), "/"), isGitFolder) {
		return refusal(errors.New("a skill's .git folder is not served"))
	}
	text, err := s.view.Load().conv.ReadFile(ctx, req.Params.Arguments)
	if err != nil {
		return refusal(err)
	}
	return answer(text, nil), nil
}

type matchInput struct {
	Message string `json:"message,omitempty" jsonschema:"What the user wrote, word for word."`
	Path    string `json:"path,omitempty" jsonschema:"A file to be read or written, absolute or relative to the project's folder."` //nolint:lll // a tag cannot be split
}

type matchOutput struct {
	// Text repeats the content, since some clients show the model only one of the two.
	Text     string   `json:"text" jsonschema:"The instructions to follow."`
	Fired    []fired  `json:"fired"`
	Revealed []string `json:"revealed,omitempty" jsonschema:"Skills that can be invoked from now on."`
}

type fired struct {
	Name    string `json:"name"`
	Trigger string `json:"trigger" jsonschema:"The keyword or glob that matched."`
}

// match plays a turn in a conversation of its own. The SDK makes its error a tool error.
func (s *server) match(
	ctx context.Context, _ *mcp.CallToolRequest, in matchInput,
) (*mcp.CallToolResult, matchOutput, error) {
	out := matchOutput{Fired: []fired{}}
	if in == (matchInput{}) {
		return nil, out, errors.New(`give a "message", a "path", or both`)
	}
	conv := s.skills.NewConversation()
	message, err := conv.Preview(ctx, in.Message)
	if err != nil {
		return nil, out, err
	}
	touch, err := conv.Touch(ctx, in.Path)
	if err != nil {
		return nil, out, err
	}
	out.Revealed = touch.Revealed
	if len(out.Revealed) > 0 {
		s.refresh(context.WithoutCancel(ctx), in.Path)
	}
	out.Text = strings.TrimSpace(message.Text + "\n\n" + touch.Text)
	for _, f := range append(message.Fired, touch.Fired...) {
		// The message comes from the model, which must not get a skill by typing /NAME that it may not invoke.
		if f.Invoked && f.Skill.DisableModelInvocation {
			note := "Skill '" + f.Name + "' is for the user alone, who can choose it among this server's prompts."
			out.Text = strings.Replace(out.Text, strings.TrimSpace(f.Text), note, 1)
			continue
		}
		out.Fired = append(out.Fired, fired{Name: f.Name, Trigger: f.Trigger})
	}
	out.Text = cmp.Or(out.Text, "Nothing fired.")
	return answer(out.Text, append(message.Diagnostics, touch.Diagnostics...)), out, nil
}
