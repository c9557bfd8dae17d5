package protocol

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
	"github.com/skillcue/skillcue/inject"
)

// chatOps are all the ops of a conversation that follows a history. The others would change it behind the chat's back.
var chatOps = map[string]op{
	"tools": (*session).chatTools, "sync": (*session).sync, "reply": (*session).reply, "hold": (*session).hold,
	"run": (*session).run, "select": (*session).chatSelect, "fork": (*session).chatFork, "save": (*session).save,
	"list": (*session).list, "explain": (*session).explain, "reload": (*session).reload, "close": (*session).close,
}

// chatFields are the fields of a request that only a chat reads.
type chatFields struct {
	Chat     bool           `json:"chat"`
	Taken    []string       `json:"taken"`
	Messages []chat.Message `json:"messages"`
	Message  *chat.Message  `json:"message"`
	Call     *chat.Call     `json:"call"`
}

// chatReply is the reply to a chat's own ops. Each has the diagnostics, and its own fields.
type chatReply struct {
	header
	*chat.Plan
	System      []string              `json:"system,omitzero"`
	Tools       []definition          `json:"tools,omitzero"`
	Text        *string               `json:"text,omitempty"`
	Diagnostics []skillcue.Diagnostic `json:"diagnostics"`
}

// definition is a tool to offer to the model.
type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// openChat returns a new chat, or with state a saved one.
func (s *Server) openChat(skills *skillcue.Skills, state []byte) (*chat.Chat, error) {
	opts := chat.Options{Report: func(d skillcue.Diagnostic) { s.reported = append(s.reported, d) }}
	if state == nil {
		return chat.New(skills, opts), nil
	}
	return chat.Restore(skills, state, opts)
}

// carryChat is [carry] for a chat.
func (s *Server) carryChat(c *chat.Chat, to *load) (*chat.Chat, error) {
	state, err := c.Save()
	if err != nil {
		return nil, err
	}
	c, err = s.openChat(to.skills, state)
	if err == nil {
		c.Conversation().Reloaded()
	}
	return c, err
}

func (s *session) keepChat(name string, c *chat.Chat) Reply {
	reply := s.server.keep(name, s.family, c.Conversation())
	s.server.sessions[name].chat = c
	return reply
}

// reported completes the reply to an op that has run.
func (s *session) reported(reply chatReply, err error) (Reply, error) {
	reply.header, reply.Diagnostics = done, list(s.server.reported)
	return &reply, err
}

func (s *session) chatTools(_ context.Context, req *request) (Reply, error) {
	tools, err := s.chat.Tools(req.Taken)
	if err != nil {
		return Failure(err, inject.BadRequest), nil
	}
	return s.reported(chatReply{Tools: mapped(tools, func(t chat.Tool) definition { return definition(t.Tool) })}, nil)
}

func (s *session) sync(ctx context.Context, req *request) (Reply, error) {
	if req.Messages == nil {
		return nil, missing(req, "messages")
	}
	for _, m := range req.Messages {
		if !slices.Contains([]chat.Role{chat.User, chat.Assistant, chat.Results}, m.Role) {
			return nil, refuse(inject.BadRequest, "a message has the role %q: use user, assistant or results", m.Role)
		}
	}
	system, err := s.chat.System(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := s.chat.Sync(ctx, req.Messages)
	return s.reported(chatReply{Plan: &plan, System: list(system)}, err)
}

func (s *session) reply(_ context.Context, req *request) (Reply, error) {
	if req.Message == nil {
		return nil, missing(req, "message")
	}
	s.chat.Reply(*req.Message)
	return new(done), nil
}

func (s *session) hold(ctx context.Context, req *request) (Reply, error) {
	if req.Call == nil {
		return nil, missing(req, "call")
	}
	text, err := s.chat.Before(ctx, *req.Call)
	return s.reported(chatReply{Text: &text}, err)
}

func (s *session) run(ctx context.Context, req *request) (Reply, error) {
	if req.Call == nil {
		return nil, missing(req, "call")
	}
	tools, _ := s.chat.Tools(nil) // it fails only for a name that is taken
	at := slices.IndexFunc(tools, func(t chat.Tool) bool { return t.Name == req.Call.Tool })
	if at < 0 {
		return nil, refuse(inject.BadRequest, "The tool %q is not on offer.", req.Call.Tool)
	}
	text, _, err := tools[at].Run(ctx, []byte(req.Call.Input))
	return s.reported(chatReply{Text: &text}, err)
}

func (s *session) chatSelect(ctx context.Context, req *request) (Reply, error) {
	return s.reported(chatReply{}, s.chat.Select(ctx, s.selection(req)))
}

func (s *session) chatFork(_ context.Context, req *request) (Reply, error) {
	if req.As == nil {
		return nil, missing(req, "as")
	}
	return s.keepChat(*req.As, s.chat.Fork()), nil
}
