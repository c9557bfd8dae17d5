package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An mcpClient is the SDK's client, with a project for "skillcue mcp" to serve.
type mcpClient struct {
	*testing.T
	*mcp.ClientSession
	root    string
	version string // of the protocol; "" for the newest
	changed map[string]chan struct{}
}

const mcpSkills = "project/.agents/skills/"

func newMCPClient(t *testing.T, files map[string]string) *mcpClient {
	t.Parallel()
	c := &mcpClient{T: t, root: t.TempDir(), changed: map[string]chan struct{}{}}
	c.write("project/.git/HEAD", "")
	c.write("home/.profile", "")
	for name, text := range files {
		c.write(name, text)
	}
	return c
}

func (c *mcpClient) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *mcpClient) path(name string) string { return filepath.Join(c.root, name) }

func (c *mcpClient) write(name, text string) {
	c.must(os.MkdirAll(filepath.Dir(c.path(name)), 0o755))
	c.must(os.WriteFile(c.path("draft"), []byte(text), 0o644))
	c.must(os.Rename(c.path("draft"), c.path(name)))
}

func (c *mcpClient) command(args ...string) *exec.Cmd {
	serve := []string{"mcp", "--workdir", c.path("project"), "--home", c.path("home")}
	cmd := exec.Command("skillcue", append(serve, args...)...)
	stderr, err := os.Create(c.path("stderr"))
	c.must(err)
	c.Cleanup(func() { stderr.Close() })
	cmd.Stderr = stderr
	return cmd
}

func (c *mcpClient) stderr() string {
	data, err := os.ReadFile(c.path("stderr"))
	c.must(err)
	return string(data)
}

func (c *mcpClient) connect(args ...string) {
	for _, list := range []string{"tools", "prompts", "resources"} {
		c.changed[list] = make(chan struct{}, 100)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {
			c.changed["tools"] <- struct{}{}
		},
		PromptListChangedHandler: func(context.Context, *mcp.PromptListChangedRequest) {
			c.changed["prompts"] <- struct{}{}
		},
		ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) {
			c.changed["resources"] <- struct{}{}
		},
	})
	for _, method := range []string{"skills/list", "skills/get", "resources/directory/read"} {
		c.must(mcp.AddSendingCustomMethod[*mcpParams, *mcpResult](client, method))
	}
	var err error
	opts := &mcp.ClientSessionOptions{ProtocolVersion: c.version}
	transport := &mcp.CommandTransport{Command: c.command(args...)}
	c.ClientSession, err = client.Connect(context.Background(), transport, opts)
	if err != nil {
		c.Fatal(err, c.stderr())
	}
	c.Cleanup(func() {
		if err := c.Close(); err != nil {
			c.Errorf("the server did not end cleanly: %v\n%s", err, c.stderr())
		}
	})
}

// await waits for a notification that list changed, after which ok holds.
func (c *mcpClient) await(list string, ok func() bool) {
	c.Helper()
	for timeout := time.After(30 * time.Second); ; {
		select {
		case <-c.changed[list]:
			if ok() {
				return
			}
		case <-timeout:
			c.Fatalf("the %s never changed as expected", list)
		}
	}
}

func (c *mcpClient) holds(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "NOT "); strings.Contains(text, part) == absent {
			c.Errorf("want %q to be there: %v, in:\n%s", part, !absent, text)
		}
	}
}

func (c *mcpClient) isInvalid(what string, err error) {
	c.Helper()
	if wire, ok := errors.AsType[*jsonrpc.Error](err); !ok || wire.Code != -32602 {
		c.Errorf("%q: got %v, want the error -32602", what, err)
	}
}

// call returns a tool's text, after "ERROR " for a tool error.
func (c *mcpClient) call(tool, arguments string) string {
	c.Helper()
	result, err := c.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	c.must(err)
	text := ""
	if result.IsError {
		text = "ERROR "
	}
	for _, content := range result.Content {
		text += content.(*mcp.TextContent).Text + "\n"
	}
	return text
}

func (c *mcpClient) catalog() string {
	for tool, err := range c.Tools(c.Context(), nil) {
		c.must(err)
		if tool.Name == "invoke_skill" {
			return tool.Description
		}
	}
	return ""
}

// prompts returns each prompt as NAME(ARGUMENTS).
func (c *mcpClient) prompts() string {
	var all []string
	for p, err := range c.Prompts(c.Context(), nil) {
		c.must(err)
		var names []string
		for _, arg := range p.Arguments {
			names = append(names, arg.Name)
		}
		all = append(all, p.Name+"("+strings.Join(names, ",")+")")
	}
	return strings.Join(all, " ")
}

type mcpParams struct {
	mcp.ParamsBase
	URI    string `json:"uri,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

type mcpResult struct {
	mcp.ResultBase
	ResultType string          `json:"resultType"`
	TTL        *int            `json:"ttlMs"`
	CacheScope string          `json:"cacheScope"`
	NextCursor string          `json:"nextCursor"`
	Skills     []mcpSkill      `json:"skills"`
	Skill      mcpSkill        `json:"skill"`
	Resources  []*mcp.Resource `json:"resources"`
}

type mcpSkill struct {
	URI         string          `json:"uri"`
	FrontMatter json.RawMessage `json:"frontmatter"`
	Resources   json.RawMessage `json:"resources"`
}

func (c *mcpClient) try(method string, params mcpParams) (*mcpResult, error) {
	return mcp.CallCustomMethod[*mcpParams, *mcpResult](c.Context(), c.ClientSession, method, &params)
}

func (c *mcpClient) ask(method string, params mcpParams) *mcpResult {
	c.Helper()
	result, err := c.try(method, params)
	c.must(err)
	if result.ResultType != "complete" || result.TTL == nil || result.CacheScope != "private" {
		c.Errorf("%s: %+v", method, result)
	}
	return result
}

func (c *mcpClient) read(uri string) (data string, contents *mcp.ResourceContents) {
	c.Helper()
	result, err := c.ReadResource(c.Context(), &mcp.ReadResourceParams{URI: uri})
	c.must(err)
	return result.Contents[0].Text + string(result.Contents[0].Blob), result.Contents[0]
}

// fetch reads every file of a skill by its URI, and checks each digest and size as a host does.
func (c *mcpClient) fetch(s mcpSkill) map[string]string {
	c.Helper()
	var listed []struct {
		URI, Digest string
		Size        int
	}
	c.must(json.Unmarshal(s.Resources, &listed))
	files := map[string]string{}
	for _, file := range listed {
		data, _ := c.read(file.URI)
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(data)))
		if _, twice := files[file.URI]; twice || file.Size != len(data) || file.Digest != digest {
			c.Errorf("%+v is listed twice, or is not true of %q", file, data)
		}
		files[file.URI] = data
	}
	return files
}
