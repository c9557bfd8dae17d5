package main

import (
	"context"
	"fmt"
	"io/fs"
	"sync"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

// sandbox is where the model sees each tenant's files. The server has no such folder.
const sandbox = "/workspace"

// A Service gives each tenant its own skills, from files that the tenant has stored.
// Maps stand in for its database.
type Service struct {
	log func(tenant string, e skillcue.Event)

	mu      sync.Mutex
	tenants map[string]*tenant
}

type tenant struct {
	skills *skillcue.Skills
	files  fstest.MapFS
	chats  map[string][]byte // saved conversations
}

// NewService returns a service with no tenants.
func NewService(log func(tenant string, e skillcue.Event)) *Service {
	return &Service{log: log, tenants: map[string]*tenant{}}
}

func (s *Service) tenant(ctx context.Context, name string) (*tenant, error) {
	if t := s.tenants[name]; t != nil {
		return t, nil
	}
	files := fstest.MapFS{}
	skills, err := skillcue.Open(ctx, skillcue.Options{
		Files: files, Workdir: sandbox, StablePrompt: true,
		Observe: func(e skillcue.Event) { s.log(name, e) },
	})
	if err != nil {
		return nil, err
	}
	s.tenants[name] = &tenant{skills: skills, files: files, chats: map[string][]byte{}}
	return s.tenants[name], nil
}

// Put stores or edits a tenant's file, and returns what its author should know. Running
// conversations get the change with their next message.
func (s *Service) Put(ctx context.Context, tenantName, file, text string) ([]skillcue.Diagnostic, error) {
	if !fs.ValidPath(file) || file == "." {
		return nil, fmt.Errorf("%q is not a path in the project", file)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t, err := s.tenant(ctx, tenantName)
	if err != nil {
		return nil, err
	}
	t.files[file] = &fstest.MapFile{Data: []byte(text)}
	if err := t.skills.Reload(ctx); err != nil {
		return nil, err
	}
	return t.skills.Loaded().Diagnostics, nil
}

// Turn returns the system prompt of a tenant's chat, and the text to add to its next message.
func (s *Service) Turn(ctx context.Context, tenantName, chat, message string) (system, added string, err error) {
	err = s.inChat(ctx, tenantName, chat, func(conv *skillcue.Conversation) error {
		prompt, err := conv.System(ctx)
		if err != nil {
			return err
		}
		result, err := conv.Message(ctx, message)
		system, added = prompt.Text, result.Text
		return err
	})
	return system, added, err
}

// Touch returns the text to add to the result of a tool that read a path of the sandbox.
func (s *Service) Touch(ctx context.Context, tenantName, chat, path string) (added string, err error) {
	err = s.inChat(ctx, tenantName, chat, func(conv *skillcue.Conversation) error {
		result, err := conv.Touch(ctx, path)
		added = result.Text
		return err
	})
	return added, err
}

// inChat runs step on a tenant's conversation, and saves that if it succeeds.
func (s *Service) inChat(ctx context.Context, tenantName, chat string, step func(*skillcue.Conversation) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, err := s.tenant(ctx, tenantName)
	if err != nil {
		return err
	}
	conv, err := t.conversation(chat)
	if err != nil {
		return err
	}
	if err := step(conv); err != nil {
		return err
	}
	state, err := conv.Save()
	if err == nil {
		t.chats[chat] = state
	}
	return err
}

func (t *tenant) conversation(chat string) (*skillcue.Conversation, error) {
	if state, saved := t.chats[chat]; saved {
		return t.skills.Restore(state)
	}
	return t.skills.NewConversation(), nil
}
