package main

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/lint"
)

// A Service gives each tenant its own skills, from texts that the tenant has stored.
// Maps stand in for its database.
type Service struct {
	empty string // a folder with nothing in it, which is every tenant's project
	log   func(tenant string, e skillcue.Event)

	mu      sync.Mutex
	tenants map[string]*tenant
}

type tenant struct {
	skills *skillcue.Skills
	parsed map[string]skillcue.Skill // by file name
	chats  map[string][]byte         // saved conversations
}

// NewService returns a service with no tenants. The folder must exist.
func NewService(empty string, log func(tenant string, e skillcue.Event)) *Service {
	return &Service{empty: empty, log: log, tenants: map[string]*tenant{}}
}

// options let a tenant see nothing but its own skills.
func (s *Service) options(name string, skills []skillcue.Skill) skillcue.Options {
	return skillcue.Options{
		Workdir: s.empty, NoHome: true, OnlySources: true, StablePrompt: true, Skills: skills,
		Observe: func(e skillcue.Event) { s.log(name, e) },
	}
}

func (s *Service) tenant(ctx context.Context, name string) (*tenant, error) {
	if t := s.tenants[name]; t != nil {
		return t, nil
	}
	skills, err := skillcue.Open(ctx, s.options(name, nil))
	if err != nil {
		return nil, err
	}
	s.tenants[name] = &tenant{skills: skills, parsed: map[string]skillcue.Skill{}, chats: map[string][]byte{}}
	return s.tenants[name], nil
}

// Put stores or edits a tenant's skill, and returns what its author should know. Running
// conversations get the change with their next message.
func (s *Service) Put(ctx context.Context, tenantName, file, text string) ([]skillcue.Diagnostic, error) {
	skill, faults, err := skillcue.Parse(ctx, file, text)
	if err != nil {
		return faults, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t, err := s.tenant(ctx, tenantName)
	if err != nil {
		return nil, err
	}
	parsed := maps.Clone(t.parsed)
	parsed[file] = skill
	var all []skillcue.Skill
	for _, name := range slices.Sorted(maps.Keys(parsed)) {
		all = append(all, parsed[name])
	}
	if err := t.skills.Replace(ctx, all); err != nil {
		return nil, err
	}
	t.parsed = parsed
	report, err := lint.Run(ctx, lint.Options{Load: s.options(tenantName, all)})
	return append(faults, report.Diagnostics...), err
}

// Turn returns the system prompt of a tenant's chat, and the text to add to its next message.
func (s *Service) Turn(ctx context.Context, tenantName, chat, message string) (system, added string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, err := s.tenant(ctx, tenantName)
	if err != nil {
		return "", "", err
	}
	conv, err := t.conversation(chat)
	if err != nil {
		return "", "", err
	}
	prompt, err := conv.System(ctx)
	if err != nil {
		return "", "", err
	}
	result, err := conv.Message(ctx, message)
	if err != nil {
		return "", "", err
	}
	state, err := conv.Save()
	if err != nil {
		return "", "", err
	}
	t.chats[chat] = state
	return prompt.Text, result.Text, nil
}

func (t *tenant) conversation(chat string) (*skillcue.Conversation, error) {
	if state, saved := t.chats[chat]; saved {
		return t.skills.Restore(state)
	}
	return t.skills.NewConversation(), nil
}
