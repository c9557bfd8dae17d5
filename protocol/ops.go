package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

// A session is a conversation of the protocol.
type session struct {
	server *Server
	family *family
	conv   *skillcue.Conversation
	chat   *chat.Chat // if it follows a history; conv is then the chat's
	// turnStart is the moment before the last message.
	turnStart skillcue.Checkpoint
}

type op func(s *session, ctx context.Context, req *request) (Reply, error)

var ops = map[string]op{
	"list": (*session).list, "system": (*session).system, "message": (*session).message, "touch": (*session).touch,
	"invoke": (*session).invoke, "compact": (*session).compact, "select": (*session).choose, "close": (*session).close,
	"reload": (*session).reload, "explain": (*session).explain, "tool": (*session).tool, "read": (*session).read,
	"undo": (*session).undo, "fork": (*session).fork, "cache": (*session).cache,
	"save": (*session).save, "restore": (*session).restore, "before": (*session).before,
	"new": (*session).start, "parse_call": (*session).parseCall,
	"configure": (*session).configure,
}

func (s *Server) answer(ctx context.Context, req *request) (Reply, error) {
	if req.Op == "open" {
		return s.open(ctx, req), nil
	}
	s.reported = nil
	session := s.sessions[req.Conversation]
	offered := ops
	if session != nil && session.chat != nil || session == nil && chatOps[req.Op] != nil {
		offered = chatOps
	}
	run, ok := offered[req.Op]
	if !ok {
		known := strings.Join(slices.Sorted(maps.Keys(offered)), ", ")
		return nil, refuse(codeUnknownOp, "unknown op %q: use open, %s", req.Op, known)
	}
	if session == nil {
		return nil, refuse(codeNoConversation, "conversation %q is not open; send open first", req.Conversation)
	}
	return run(session, ctx, req)
}

func (s *Server) open(ctx context.Context, req *request) Reply {
	opts, err := req.library(s.Limits, s.Profiles)
	if err != nil {
		return Failure(err, inject.BadRequest)
	}
	l, err := s.openLoad(ctx, req.options, opts)
	if err != nil {
		return Failure(err, codeOpenFailed)
	}
	s.keep(req.Conversation, s.newFamily(l), l.skills.NewConversation())
	// A field of a later release or of another implementation is no error, but it may be a slip.
	reply := &openReply{done, version, []skillcue.Diagnostic{}}
	strict := json.NewDecoder(bytes.NewReader(req.line))
	strict.DisallowUnknownFields()
	if err := strict.Decode(new(request)); err != nil {
		reply.Diagnostics = append(reply.Diagnostics, skillcue.Diagnostic{
			Code: skill.CodeIgnoredKey, Severity: skill.Warning,
			Message: "open ignores the " + strings.TrimPrefix(err.Error(), "json: "),
		})
	}
	return reply
}

func (s *session) skills() *skillcue.Skills { return s.family.load.skills }

func missing(req *request, field string) error {
	return refuse(inject.BadRequest, "%s needs the field %q", req.Op, field)
}

func result(r skillcue.Result, err error) (Reply, error) { return NewResult(r), err }

func (s *session) list(ctx context.Context, _ *request) (Reply, error) {
	inv, err := s.skills().List(ctx)
	return NewList(s.skills(), inv), err
}

func (s *session) system(ctx context.Context, _ *request) (Reply, error) {
	prompt, err := s.conv.System(ctx)
	return NewSystem(prompt), err
}

func (s *session) message(ctx context.Context, req *request) (Reply, error) {
	switch {
	case req.Text == nil:
		return nil, missing(req, "text")
	case req.Preview:
		return result(s.conv.Preview(ctx, *req.Text))
	}
	s.turnStart = s.conv.Checkpoint()
	return result(s.conv.Message(ctx, *req.Text))
}

func (s *session) configure(_ context.Context, req *request) (Reply, error) {
	return new(done), s.conv.Configure(skillcue.ConversationOptions{
		Model: req.Model, ContextTokens: req.ContextTokens, TurnTokens: req.TurnTokens, Variables: req.Variables,
	})
}

func (s *session) undo(context.Context, *request) (Reply, error) {
	s.conv.Rollback(s.turnStart)
	return new(done), nil
}

func (s *session) touch(ctx context.Context, req *request) (Reply, error) {
	switch {
	case req.Path == nil:
		return nil, missing(req, "path")
	case req.Shell:
		return result(s.conv.TouchFromShell(ctx, *req.Path))
	}
	return result(s.conv.Touch(ctx, *req.Path))
}

func (s *session) calls(req *request) []skillcue.ToolCall {
	return mapped(req.Calls, func(c toolCall) skillcue.ToolCall { return s.skills().ToolCall(c.Tool, c.Input) })
}

func (s *session) before(ctx context.Context, req *request) (Reply, error) {
	before := s.conv.Before
	switch {
	case req.Calls == nil:
		return nil, missing(req, "calls")
	case slices.ContainsFunc(req.Calls, func(c toolCall) bool { return c.Tool == "" }):
		return nil, refuse(inject.BadRequest, `each of calls needs the field "tool"`)
	case req.Preview:
		before = s.conv.PreviewBefore
	}
	hold, err := before(ctx, s.calls(req)...)
	return NewHold(hold), err
}

func (s *session) invoke(ctx context.Context, req *request) (Reply, error) {
	if req.Name == nil {
		return nil, missing(req, "name")
	}
	invocation, err := s.conv.Invoke(ctx, skillcue.Call{Name: *req.Name, Args: req.Args, By: req.By})
	if err != nil {
		return nil, err
	}
	return NewInvocation(invocation), nil
}

func (s *session) parseCall(_ context.Context, req *request) (Reply, error) {
	call, err := s.conv.ParseCall(req.Input)
	return &callReply{done, call.Name, call.Args, call.By}, err
}

func (s *session) compact(ctx context.Context, _ *request) (Reply, error) {
	return result(s.conv.Compact(ctx))
}

// selection takes a request that names only a delivery to keep the selected skills.
func (s *session) selection(req *request) skillcue.Selection {
	if req.Selected == nil && req.Delivery != "" {
		req.Selected = s.conv.Selection().IDs
	}
	return skillcue.Selection{IDs: req.Selected, Delivery: req.Delivery}
}

func (s *session) choose(ctx context.Context, req *request) (Reply, error) {
	return result(s.conv.Select(ctx, s.selection(req)))
}

func (s *session) cache(_ context.Context, req *request) (Reply, error) {
	risk := s.conv.CacheRisk(s.selection(req), req.Model)
	return &cacheReply{done, risk.Breaks, list(risk.Dropped), risk.SwitchesDelivery}, nil
}

func (s *session) reload(ctx context.Context, _ *request) (Reply, error) {
	if err := s.server.reload(ctx, s.family); err != nil {
		return Failure(err, codeOpenFailed), nil
	}
	return new(done), nil
}

func (s *session) close(_ context.Context, req *request) (Reply, error) {
	s.server.forget(req.Conversation)
	return new(done), nil
}

func (s *session) explain(ctx context.Context, req *request) (Reply, error) {
	q := skillcue.Question{Calls: s.calls(req), Touches: req.Touch, Skill: req.Skill}
	if req.Text != nil {
		q.Message = *req.Text
	}
	if req.Path != nil {
		q.Touches = append(q.Touches, *req.Path)
	}
	all, err := s.conv.Explain(ctx, q)
	return NewExplanations(all), err
}

func (s *session) tool(context.Context, *request) (Reply, error) {
	tool, useful := s.conv.Tool()
	return &toolReply{done, definition(tool), useful}, nil
}

func (s *session) read(ctx context.Context, req *request) (Reply, error) {
	if req.Name == nil {
		return nil, missing(req, "name")
	}
	input, err := json.Marshal(map[string]*string{"name": req.Name, "path": req.Path})
	if err != nil {
		return nil, err
	}
	content, err := s.conv.ReadFile(ctx, input)
	return &fileReply{done, content}, err
}

func (s *session) fork(_ context.Context, req *request) (Reply, error) {
	if req.As == nil {
		return nil, missing(req, "as")
	}
	return s.server.keep(*req.As, s.family, s.conv.ForkAs(req.Agent)), nil
}

// start makes a conversation on the same skills: a fresh one, or a saved one.
func (s *session) start(ctx context.Context, req *request) (Reply, error) {
	if req.As == nil {
		return nil, missing(req, "as")
	}
	if req.Chat {
		c, err := s.server.openChat(s.skills(), req.State)
		if err != nil {
			return nil, err
		}
		return s.keepChat(*req.As, c), nil
	}
	req.Conversation = *req.As
	if req.State != nil {
		return s.restore(ctx, req)
	}
	return s.server.keep(req.Conversation, s.family, s.skills().NewConversation()), nil
}

func (s *session) save(context.Context, *request) (Reply, error) {
	save := s.conv.Save
	if s.chat != nil {
		save = s.chat.Save
	}
	state, err := save()
	return &stateReply{done, state}, err
}

func (s *session) restore(_ context.Context, req *request) (Reply, error) {
	if req.State == nil {
		return nil, missing(req, "state")
	}
	conv, err := s.skills().Restore(req.State)
	if err != nil {
		return nil, err
	}
	return s.server.keep(req.Conversation, s.family, conv), conv.Configure(s.conv.Options())
}
