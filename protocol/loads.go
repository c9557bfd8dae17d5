package protocol

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"io/fs"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

// A load is skills that any number of opens share. It is never reloaded: a reload
// moves its conversations to another load.
type load struct {
	skills *skillcue.Skills
	opts   skillcue.Options // what a reload opens
	key    loadKey
	users  int // the families that use it
}

// A loadKey is the digest of an open's options and templates.
type loadKey [sha256.Size]byte

// A family is the conversations that come from one open, by new, fork and restore. A
// reload changes all of them, and no other.
type family struct {
	load     *load
	sessions map[*session]bool
}

// openLoad reads the skills and templates as they are on disk now.
func (s *Server) openLoad(ctx context.Context, requested options, opts skillcue.Options) (*load, error) {
	templates := fstest.MapFS{}
	if opts.Templates != nil {
		opts.Templates = copyingFS{opts.Templates, templates}
	}
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	// A reload keeps the working folder and the templates of its open.
	opts.Workdir = skills.Workdir()
	if opts.Templates != nil {
		opts.Templates = templates
	}
	identity, err := json.Marshal([]any{requested, opts.Workdir, opts.Limits, templates})
	if err != nil {
		return nil, err
	}
	return s.share(ctx, &load{skills: skills, opts: opts, key: sha256.Sum256(identity)}), nil
}

// copyingFS keeps a copy of each file that is read with [fs.ReadFile].
type copyingFS struct {
	fs.FS
	copies fstest.MapFS
}

func (c copyingFS) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(c.FS, name)
	if err == nil {
		c.copies[name] = &fstest.MapFile{Data: data}
	}
	return data, err
}

// share returns the newest load in use with the same key if it found the same as fresh, or else fresh.
func (s *Server) share(ctx context.Context, fresh *load) *load {
	if known := s.newest[fresh.key]; known != nil && known.skills.Same(ctx, fresh.skills) {
		return known
	}
	return fresh
}

// use makes l, which may be nil, the load of f. It forgets a load that no family uses.
func (s *Server) use(f *family, l *load) {
	if l != nil {
		if s.newest == nil {
			s.newest = map[loadKey]*load{}
		}
		l.users++
		s.newest[l.key] = l
	}
	if old := f.load; old != nil {
		old.users--
		if old.users == 0 && s.newest[old.key] == old {
			delete(s.newest, old.key)
		}
	}
	f.load = l
}

func (s *Server) newFamily(l *load) *family {
	f := &family{sessions: map[*session]bool{}}
	s.use(f, l)
	return f
}

// keep makes conv the conversation of that name, in place of any other.
func (s *Server) keep(name string, f *family, conv *skillcue.Conversation) Reply {
	added := &session{server: s, family: f, conv: conv, turnStart: conv.Checkpoint()}
	f.sessions[added] = true // first, as the one that it replaces may be the last of f
	s.forget(name)
	if s.sessions == nil {
		s.sessions = map[string]*session{}
	}
	s.sessions[name] = added
	return new(done)
}

func (s *Server) forget(name string) {
	old, ok := s.sessions[name]
	if !ok {
		return
	}
	delete(s.sessions, name)
	delete(old.family.sessions, old)
	if len(old.family.sessions) == 0 {
		s.use(old.family, nil)
	}
}

// reload moves every conversation of f to the skills that are on disk now. After
// an error, none has moved.
func (s *Server) reload(ctx context.Context, f *family) error {
	from := f.load
	skills, err := skillcue.Open(ctx, from.opts)
	if err != nil {
		return err
	}
	to := s.share(ctx, &load{skills: skills, opts: from.opts, key: from.key})
	moved := map[*session]session{}
	for old := range f.sessions {
		if old.chat != nil {
			c, err := s.carryChat(old.chat, to)
			if err != nil {
				return err
			}
			moved[old] = session{server: s, family: f, conv: c.Conversation(), chat: c}
			continue
		}
		conv, err := carry(old.conv.Checkpoint(), from, to)
		if err != nil {
			return err
		}
		before, err := carry(old.turnStart, from, to)
		if err != nil {
			return err
		}
		if err := conv.Configure(old.conv.Options()); err != nil {
			return err
		}
		moved[old] = session{server: s, family: f, conv: conv, turnStart: before.Checkpoint()}
	}
	for old, next := range moved {
		*old = next
	}
	s.use(f, to)
	return nil
}

// carry returns a conversation of another load that stands at cp. A checkpoint also
// holds what was derived from its own load, such as the skills of sub-folders.
// Saving drops that, so it is read again even where the two loads are the same.
func carry(cp skillcue.Checkpoint, from, to *load) (*skillcue.Conversation, error) {
	conv := from.skills.NewConversation()
	conv.Rollback(cp)
	state, err := conv.Save()
	if err != nil {
		return nil, err
	}
	conv, err = to.skills.Restore(state)
	if err != nil {
		return nil, err
	}
	conv.Reloaded()
	return conv, nil
}
