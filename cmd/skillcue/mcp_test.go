package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func mcpProject() map[string]string {
	return map[string]string{
		"project/AGENTS.md": "Use metric units.",
		mcpSkills + "review/SKILL.md": "---\nname: review\ndescription: Review a change\n---\n" +
			"Review $ARGUMENTS on !`echo bran''ch`",
		mcpSkills + "review/refs/a.md": "The checklist.",
		mcpSkills + "release/SKILL.md": "---\ndescription: Ship it\ndisable-model-invocation: true\n" +
			"arguments: [version, note]\n---\nShip [$version] [$note]",
		mcpSkills + "lore/SKILL.md":       "---\ndescription: Background\nuser-invocable: false\n---\nOld tales.",
		mcpSkills + "containers.md":       "---\ntriggers: [docker]\n---\nPin images.",
		mcpSkills + "migrations.md":       "---\npaths: ['db/**']\n---\nNever edit one.",
		mcpSkills + "unreadable/SKILL.md": "\xff\xff",
	}
}

func TestMCPTools(t *testing.T) {
	c := newMCPClient(t, mcpProject())
	c.connect()
	c.holds(c.InitializeResult().Instructions, "match_skills", "Use metric units.")
	c.holds(c.catalog(), `invoke_skill(name="NAME")`, "<name>review</name>", "Review a change", "NOT release")
	for range 2 { // the server cannot know that the model still has the text
		c.holds(c.call("invoke_skill", `{"name":"review","args":"main.go"}`),
			"Review main.go on !`echo", "command-not-run", "NOT branch", "NOT ERROR")
		c.holds(c.call("match_skills", `{"message":"use Docker","path":"db/1.sql"}`), "Pin images.", "Never edit one.")
	}
	c.holds(c.call("match_skills", `{"message":"hello"}`), "Nothing fired.")
	c.holds(c.call("match_skills", `{"message":"/release 2 with docker"}`),
		"for the user alone", "Pin images.", "NOT Ship [")
	c.holds(c.call("read_skill_file", `{"name":"review","path":"refs/a.md"}`), "The checklist.")

	c.holds(c.call("invoke_skill", `{"name":"nope"}`), "ERROR There is no skill 'nope'", "review")
	c.holds(c.call("invoke_skill", `{"name":"release"}`), "ERROR ", "cannot be invoked by the model")
	c.holds(c.call("invoke_skill", `{"name":7}`), "ERROR ", "must be a string")
	c.holds(c.call("match_skills", `{}`), "ERROR ", `"path"`)
	c.holds(c.call("match_skills", `{"text":"docker"}`), "ERROR ", "text")
	c.holds(c.call("read_skill_file", `{"name":"review","path":"../containers.md"}`), "ERROR ", "outside")
	if got := c.stderr(); strings.Count(got, "error encoding") != 1 {
		t.Errorf("standard error should name the unreadable file once:\n%s", got)
	}
}

func TestMCPFlags(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	c := newMCPClient(t, mcpProject())
	c.connect("--allow-commands", "--limit", "message-bytes=50", "--selected", "workspace-1/review")
	c.holds(c.call("invoke_skill", `{"name":"review"}`), "on branch")
	c.holds(c.call("match_skills", `{"message":"/review"}`), "NOT on branch")
	c.holds(c.call("match_skills", `{"message":"`+strings.Repeat("x", 51)+`"}`), "ERROR ", "--limit message-bytes")
	if listed := c.ask("skills/list", mcpParams{}).Skills; len(listed) != 1 || c.prompts() != "review(args)" {
		t.Errorf("skills %s, prompts %s", listed, c.prompts())
	}
}

func TestMCPProfilesNameTheToolAsItIsHere(t *testing.T) {
	for profile, dir := range map[string]string{"claude-code": ".claude", "mework": ".mework", "openhands": ".agents"} {
		t.Run(profile, func(t *testing.T) {
			c := newMCPClient(t, nil)
			c.connect("--profile", profile)
			c.holds(c.stderr(), "no skills found")
			c.write("project/"+dir+"/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy up\n---\nSweep.")
			c.await("tools", func() bool { return strings.Contains(c.catalog(), "Tidy up") })
			c.holds(c.catalog(), "invoke_skill", "NOT the Skill tool", "NOT the skill tool")
			for range 2 {
				c.holds(c.call("invoke_skill", `{"name":"tidy"}`), "Sweep.")
			}
		})
	}
}

func TestMCPPathRevealsASkill(t *testing.T) {
	c := newMCPClient(t, map[string]string{
		"project/web/.claude/skills/css/SKILL.md": "---\ndescription: Styles\n---\nUse grid.",
	})
	c.connect("--profile", "claude-code")
	c.holds(c.call("invoke_skill", `{"name":"css"}`), "ERROR ")
	c.holds(c.call("match_skills", `{"path":"web/a.css"}`), "css: Styles")
	c.holds(c.call("invoke_skill", `{"name":"css"}`), "Use grid.")
	c.write("project/.claude/skills/other/SKILL.md", "---\ndescription: Other\n---\nx")
	c.await("tools", func() bool { return strings.Contains(c.catalog(), "Other") })
	c.holds(c.catalog(), "css: Styles")
}

func TestMCPPrompts(t *testing.T) {
	c := newMCPClient(t, mcpProject())
	c.connect()
	c.holds(c.prompts(), "release(version,note,args)", "review(args)", "NOT lore", "NOT agents")
	for want, arguments := range map[string]map[string]string{
		"Ship [1.4] []":          {"version": "1.4"},
		`Ship [] [it's "two" \]`: {"note": `it's "two" \`},
		"Ship [2] [as typed]":    {"args": `2 "as typed"`},
	} {
		result, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "release", Arguments: arguments})
		c.must(err)
		c.holds(result.Messages[0].Content.(*mcp.TextContent).Text, want)
	}
	for _, params := range []*mcp.GetPromptParams{
		{Name: "lore"}, {Name: "release", Arguments: map[string]string{"unknown": "1"}},
	} {
		_, err := c.GetPrompt(t.Context(), params)
		c.isInvalid(params.Name, err)
	}
}

func TestMCPFollowsEdits(t *testing.T) {
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			c := newMCPClient(t, mcpProject())
			c.version = version
			c.connect()
			c.write(mcpSkills+"tides/SKILL.md", "---\ndescription: Tide tables\n---\nHigh at noon.")
			c.await("tools", func() bool { return strings.Contains(c.catalog(), "Tide tables") })
			c.await("prompts", func() bool { return strings.Contains(c.prompts(), "tides") })
			c.await("resources", func() bool {
				list, err := c.ListResources(t.Context(), nil)
				c.must(err)
				return list.Resources[len(list.Resources)-1].URI == "skill://tides/SKILL.md"
			})
			c.holds(c.call("invoke_skill", `{"name":"tides"}`), "High at noon.")

			c.must(os.RemoveAll(c.path(mcpSkills + "tides")))
			c.await("tools", func() bool { return !strings.Contains(c.catalog(), "Tide tables") })
			c.await("prompts", func() bool { return !strings.Contains(c.prompts(), "tides") })
			_, err := c.try("skills/get", mcpParams{URI: "skill://tides/SKILL.md"})
			c.isInvalid("a removed skill", err)
		})
	}
}

// converse is a client with no SDK. It sends each method, and looks for a text in its reply.
func (c *mcpClient) converse(client string, exchanges ...[2]string) {
	c.Helper()
	cmd := c.command()
	in, err := cmd.StdinPipe()
	c.must(err)
	out, err := cmd.StdoutPipe()
	c.must(err)
	c.must(cmd.Start())
	defer in.Close()
	replies := bufio.NewReader(out)
	greeting := [2]string{
		`"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},` +
			`"clientInfo":{"name":"` + client + `","version":"1"}}`,
		`"io.modelcontextprotocol/skills":{"directoryRead":true}`,
	}
	for id, exchange := range append([][2]string{greeting}, exchanges...) {
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", id, exchange[0])
		line, err := replies.ReadBytes('\n')
		if err != nil || !json.Valid(line) {
			c.Fatalf("%q, %v\n%s", line, err, c.stderr())
		}
		c.holds(string(line), fmt.Sprintf(`"id":%d`, id), exchange[1])
	}
	c.must(in.Close())
	if rest, _ := io.ReadAll(replies); len(rest) > 0 {
		c.Errorf("more output: %q", rest)
	}
	c.must(cmd.Wait())
}

func TestMCPWritesOnlyProtocol(t *testing.T) {
	newMCPClient(t, map[string]string{"project/.agents/skills/fix/SKILL.md": "Fix it."}).converse("t",
		[2]string{`"skills/list"`, `"resultType":"complete"`},
		[2]string{`"skills/get"`, `"code":-32602`},
		[2]string{`"resources/directory/read"`, `"code":-32602`},
		[2]string{`"resources/read"`, `"error"`},
		[2]string{`"resources/read","params":{"uri":"skill://fix/SKILL.md"}`, `"resultType":"complete"`},
		[2]string{`"tools/call","params":{"name":"invoke_skill"}`, `"isError":true`},
	)
}

func TestMCPTakesAWordForEachArgumentFromClaudeCode(t *testing.T) {
	c := newMCPClient(t, map[string]string{"project/.agents/skills/fix/SKILL.md": "Fix $ARGUMENTS."})
	c.converse("t", [2]string{`"prompts/list"`, `"Further text for the skill."}]`})
	c.converse("claude-code",
		[2]string{`"prompts/list"`, `{"name":"w2"},{"name":"w3"}`},
		[2]string{`"prompts/get","params":{"name":"fix","arguments":{"args":"the","w2":"login","w3":"bug"}}`,
			"Fix the login bug."},
	)
}

func TestMCPFitsWhatClientsKeep(t *testing.T) {
	files := map[string]string{"project/AGENTS.md": strings.Repeat("Be kind. ", 500) + "LAST RULE"}
	for i := range 40 {
		name := fmt.Sprintf("project/.agents/skills/s%02d/SKILL.md", i)
		files[name] = "---\ndescription: " + strings.Repeat("Does it. ", 12) + "\n---\nBody."
	}
	c := newMCPClient(t, files)
	c.connect()
	if size := len(c.catalog()); size > 4096 {
		t.Errorf("the tool's description has %d characters", size)
	}
	c.holds(c.catalog(), "Call list_skills", " s39")
	c.holds(c.call("list_skills", "{}"), "LAST RULE", "s39", "Does it.")
	c.holds(c.stderr(), "do not fit in the server's instructions", "do not fit in the description of invoke_skill")
}

func TestMCPNamesInputThatIsNotProtocol(t *testing.T) {
	c := newMCPClient(t, mcpProject())
	cmd := c.command()
	cmd.Stdin = strings.NewReader("hello\n")
	if out, err := cmd.Output(); len(out) > 0 || cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("output %q, %v", out, err)
	}
	c.holds(c.stderr(), "one JSON-RPC message a line")
}

func TestMCPIsNotLinkedByTheLibrary(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-deps", "github.com/skillcue/skillcue").Output()
	if deps := string(out); err != nil || !strings.Contains(deps, "skillcue/loader") ||
		strings.Contains(deps, "modelcontextprotocol") || strings.Contains(deps, "fsnotify") {
		t.Errorf("%v\n%s", err, deps)
	}
}

func TestMCPNamesWhatItShortens(t *testing.T) {
	c := newMCPClient(t, map[string]string{
		mcpSkills + "long.md": "---\ntriggers: [docker]\ndescription: " + strings.Repeat("d", 1025) +
			"\ncompatibility: " + strings.Repeat("c", 501) + "\n---\nPin images.",
	})
	c.connect()
	c.holds(c.stderr(), "description has 1025 characters, and its skill://", "compatibility has 501 characters")
}
