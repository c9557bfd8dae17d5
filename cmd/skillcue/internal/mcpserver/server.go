// Package mcpserver offers skills over the Model Context Protocol: as tools, as
// prompts, and as the resources of the Skills over MCP extension.
//
// A server cannot see where a chat starts or when it is compacted, so it does not
// remember what has fired or was invoked: the same call gets the same text again.
//
// The package has no package-level variables, since every run of the command
// would pay for setting them.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/watch"
)

// Options configure [Serve].
type Options struct {
	Skills  skillcue.Options // with its Profile set
	Version string
	// Warn is told, one call at a time, what the person who runs the server should
	// know. The text may hold anything that a file does.
	Warn func(text string)
}

type server struct {
	mcp    *mcp.Server
	skills *skillcue.Skills
	limits skill.Limits
	log    *warnings
	view   atomic.Pointer[view]

	publishing sync.Mutex // keeps an older view from replacing a newer one
	revealers  []string   // the touched paths that brought a skill into the catalog; under publishing
}

// Serve answers one client until in ends or ctx does. It writes nothing but protocol to out.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) error {
	skills, err := skillcue.Open(ctx, adapt(opts.Skills))
	if err != nil {
		return err
	}
	s := &server{skills: skills, limits: opts.Skills.Limits.WithDefaults(), log: &warnings{warn: opts.Warn}}
	first, err := s.newView(ctx)
	if err != nil {
		return err
	}
	if len(skills.Loaded().Skills) == 0 {
		s.log.once("no skills found yet; watching " + strings.Join(skills.Searched(), ", "))
	}
	s.mcp = newMCP(opts.Version, first.instructions)
	s.mcp.AddReceivingMiddleware(endingWith(ctx), offerWords)
	s.addTools(first)
	if err := s.addResources(); err != nil {
		return err
	}
	s.publish(first)

	watcher, err := watch.Start(ctx, skills, watch.Options{
		OnReload: func(watch.Event) { s.refresh(ctx) },
		OnError:  func(err error) { s.log.say(err.Error()) },
	})
	if err != nil {
		return err
	}
	defer watcher.Close()
	err = s.mcp.Run(ctx, &mcp.IOTransport{
		Reader: io.NopCloser(in), Writer: unclosed{out},
		// The margin lets a message just past the limit be refused by name, where a longer line ends the session.
		MaxLineLength: s.limits.MessageBytes + 1<<20,
	})
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("the MCP session broke off; it needs one JSON-RPC message a line on standard input: %w", err)
}

// endingWith ends each request, and so its inline command, when the server's context
// ends. The SDK would wait for the request instead.
func endingWith(serving context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			return next(ctx, method, req)
		}
	}
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// adapt changes the parts of a profile that describe an agent's own loop. The
// engine then writes the tool's name, as it is here, into every text that names it.
func adapt(opts skillcue.Options) skillcue.Options {
	rules := &opts.Profile.Rules
	rules.Invocation.Tool, rules.Invocation.NameKey = skillTool, "name"
	rules.Invocation.OwnMessage, rules.Invocation.NoteRepeats = false, false
	rules.Touch.Mentions, rules.TurnFraction = false, 0
	if tagged, ok := rules.Catalog.(catalog.Tagged); ok {
		tagged.Ceiling = false // the list tool must name every skill
		rules.Catalog = tagged
	}
	return opts
}

func newMCP(version, instructions string) *mcp.Server {
	capabilities := &mcp.ServerCapabilities{
		Tools:     &mcp.ToolCapabilities{ListChanged: true},
		Prompts:   &mcp.PromptCapabilities{ListChanged: true},
		Resources: &mcp.ResourceCapabilities{ListChanged: true},
	}
	capabilities.AddExtension("io.modelcontextprotocol/skills", map[string]any{"directoryRead": true})
	return mcp.NewServer(&mcp.Implementation{Name: "skillcue", Version: version}, &mcp.ServerOptions{
		Instructions: instructions, Capabilities: capabilities,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = uncached() },
	})
}

// uncached suits files that are one user's, and may change at any moment.
func uncached() mcp.Cacheable { return mcp.Cacheable{TTLMs: 0, CacheScope: "private"} }

// refresh publishes the skills as they are now, with those that touched reveals.
func (s *server) refresh(ctx context.Context, touched ...string) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	for _, path := range touched {
		if !slices.Contains(s.revealers, path) {
			s.revealers = append(s.revealers, path)
		}
	}
	next, err := s.newView(ctx)
	switch {
	case err == nil:
		s.publish(next)
	case ctx.Err() == nil:
		s.log.once("the catalog and the prompts stay as they were: " + err.Error())
	}
}

// warnings passes text to Options.Warn.
type warnings struct {
	warn func(string)
	mu   sync.Mutex
	said sync.Map
}

func (w *warnings) say(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.warn(text)
}

// once is for what every reload or listing would find again.
func (w *warnings) once(text string) {
	if _, said := w.said.LoadOrStore(text, true); !said {
		w.say(text)
	}
}
