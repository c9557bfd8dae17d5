package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"mime"
	"path"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const markdown = "text/markdown"

// The sizes of pages. A page of skills costs a read of all their files.
const (
	skillsPerPage   = 50
	childrenPerPage = 200
)

// addResources adds resources/read and the methods of the Skills over MCP extension.
func (s *server) addResources() error {
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: scheme + "{+path}", Name: "skill-file",
		Description: "A file of a skill: its name, a slash, and the path in its folder.",
	}, s.readResource)
	// The SDK's own answer to a URI that fits no template quotes it as Go does, which
	// is not always JSON, and then the client gets no reply.
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if read, ok := req.(*mcp.ReadResourceRequest); ok {
				result, err := s.readResource(ctx, read)
				if err != nil {
					return nil, err
				}
				return &contentsResult{complete: completed(), Contents: result.Contents}, nil
			}
			return next(ctx, method, req)
		}
	})
	return errors.Join(
		mcp.AddReceivingCustomMethod(s.mcp, "skills/list", s.listSkills),
		mcp.AddReceivingCustomMethod(s.mcp, "skills/get", s.getSkill),
		mcp.AddReceivingCustomMethod(s.mcp, "resources/directory/read", s.readDirectory),
	)
}

// params are those of all the extension's methods. The SDK passes nil if there are none.
type params struct {
	mcp.ParamsBase
	URI    string `json:"uri"`
	Cursor string `json:"cursor"`
}

// complete opens every result, since the SDK fills in these fields only for its own methods.
type complete struct {
	mcp.ResultBase
	mcp.Cacheable
	ResultType string `json:"resultType"`
}

func completed() complete { return complete{Cacheable: uncached(), ResultType: "complete"} }

type contentsResult struct {
	complete
	Contents []*mcp.ResourceContents `json:"contents"`
}

type skillsResult struct {
	complete
	Skills     []entry `json:"skills"`
	NextCursor string  `json:"nextCursor,omitempty"`
}

type skillResult struct {
	complete
	Skill entry `json:"skill"`
}

type directoryResult struct {
	complete
	Resources  []*mcp.Resource `json:"resources"`
	NextCursor string          `json:"nextCursor,omitempty"`
}

func notFound(what, uri string) error {
	data, _ := json.Marshal(map[string]string{"uri": uri}) // strings always encode
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "there is no " + what + " at " + uri, Data: data}
}

func internal(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}

// page cuts the page at cursor from items, which are sorted by key. A cursor holds
// the key that its page starts at, so a change between two pages repeats or skips nothing else.
func page[T any](items []T, key func(T) string, cursor string, size int) (_ []T, next string, _ error) {
	const mark = "from:"
	if cursor != "" {
		decoded, err := base64.RawURLEncoding.DecodeString(cursor)
		from, ok := strings.CutPrefix(string(decoded), mark)
		if err != nil || !ok {
			return nil, "", invalid("the cursor %q is not one that this server gave", cursor)
		}
		items = items[sort.Search(len(items), func(i int) bool { return key(items[i]) >= from }):]
	}
	if len(items) <= size {
		return items, "", nil
	}
	return items[:size], base64.RawURLEncoding.EncodeToString([]byte(mark + key(items[size]))), nil
}

func (s *server) listSkills(ctx context.Context, _ *mcp.ServerSession, p *params) (*skillsResult, error) {
	p = cmp.Or(p, &params{})
	bundles, next, err := page(s.view.Load().shelf, func(b *bundle) string { return b.root }, p.Cursor, skillsPerPage)
	if err != nil {
		return nil, err
	}
	result := &skillsResult{complete: completed(), Skills: []entry{}, NextCursor: next}
	for _, b := range bundles {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if e, err := b.entry(s.log.once); err != nil {
			s.log.once(err.Error())
		} else {
			result.Skills = append(result.Skills, e)
		}
	}
	return result, nil
}

func (s *server) getSkill(_ context.Context, _ *mcp.ServerSession, p *params) (*skillResult, error) {
	p = cmp.Or(p, &params{})
	b, name, ok := s.view.Load().shelf.locate(p.URI)
	if !ok || name != mainFile {
		return nil, notFound("skill's SKILL.md", p.URI)
	}
	e, err := b.entry(s.log.once)
	if err != nil {
		return nil, internal(err)
	}
	return &skillResult{complete: completed(), Skill: e}, nil
}

// find returns the file or folder at uri.
func (s *server) find(uri string) (b *bundle, c child, ok bool) {
	b, name, ok := s.view.Load().shelf.locate(uri)
	if ok {
		c, ok = b.find(name)
	}
	return b, c, ok
}

func (s *server) readDirectory(_ context.Context, _ *mcp.ServerSession, p *params) (*directoryResult, error) {
	p = cmp.Or(p, &params{})
	b, dir, ok := s.find(p.URI)
	if !ok || !dir.isDir {
		return nil, notFound("folder", p.URI)
	}
	all := b.children(dir.path, ignore)
	children, next, err := page(all, func(c child) string { return c.path }, p.Cursor, childrenPerPage)
	if err != nil {
		return nil, err
	}
	result := &directoryResult{complete: completed(), Resources: []*mcp.Resource{}, NextCursor: next}
	for _, c := range children {
		r := &mcp.Resource{URI: b.uri(c.path), Name: path.Base(c.path), MIMEType: "inode/directory"}
		if !c.isDir {
			r.MIMEType, r.Size = typeOf(c.path), c.size
		}
		result.Resources = append(result.Resources, r)
	}
	return result, nil
}

func (s *server) readResource(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := req.Params.URI
	b, file, ok := s.find(uri)
	if !ok || file.isDir {
		return nil, notFound("file", uri)
	}
	data, err := b.read(file)
	if err != nil {
		return nil, internal(err)
	}
	contents := &mcp.ResourceContents{URI: uri, MIMEType: typeOf(file.path)}
	// An empty file is a blob, because the SDK would leave out an empty text.
	if len(data) > 0 && utf8.Valid(data) && !bytes.Contains(data, []byte{0}) {
		contents.Text, contents.MIMEType = string(data), cmp.Or(contents.MIMEType, "text/plain")
	} else {
		contents.Blob, contents.MIMEType = data, cmp.Or(contents.MIMEType, "application/octet-stream")
	}
	return &mcp.ReadResourceResult{Cacheable: uncached(), Contents: []*mcp.ResourceContents{contents}}, nil
}

// typeOf returns the media type that a file's name implies, or "".
func typeOf(name string) string {
	if strings.EqualFold(path.Ext(name), ".md") {
		return markdown
	}
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	return mediaType
}
