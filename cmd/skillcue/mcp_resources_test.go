package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"gopkg.in/yaml.v3"
)

const mcpValid = "---\r\nname: kit # as typed\r\ndescription: A kit\r\nmetadata: {team: \"a\"}\r\n" +
	"x-weights: [1, 2.5, true, null]\r\n---\r\nBody\u2028 <&>\r\n"

func TestMCPServesValidSkills(t *testing.T) {
	c := newMCPClient(t, map[string]string{
		mcpSkills + "kit/SKILL.md":   mcpValid,
		mcpSkills + "lower/skill.md": "---\nname: lower\ndescription: d\n---\nBody",
		mcpSkills + "colon/SKILL.md": "---\nname: colon\ndescription: Use when: asked\n" +
			"allowed-tools: [Read, Grep]\n---\nBody",
		mcpSkills + "bom/SKILL.md":     "\uFEFF---\nname: bom\ndescription: d\n---\nBody",
		mcpSkills + "twice/SKILL.md":   "---\nname: twice\ndescription: a\ndescription: b\n---\nBody",
		mcpSkills + "long/SKILL.md":    "---\nname: long\ndescription: " + strings.Repeat("é", 1025) + "\n---\nBody",
		mcpSkills + "bare/SKILL.md":    "Body",
		mcpSkills + "Kit.md":           "---\ntriggers: [no, '1:30']\ndisable-model-invocation: true\n---\nBody",
		mcpSkills + "Café Rules.md":    "---\npaths: ['db/**']\n---\nBody",
		mcpSkills + "docs.md":          "---\nname: 文档\n---\nBody",
		"project/.cursor/rules/ts.mdc": "---\nglobs: *.ts\n---\nBody",
	})
	c.connect()
	heads, documents := map[string]string{}, map[string]string{}
	for _, s := range c.ask("skills/list", mcpParams{}).Skills {
		if diff := cmp.Diff(s, c.ask("skills/get", mcpParams{URI: s.URI}).Skill); diff != "" {
			t.Errorf("skills/get differs from skills/list:\n%s", diff)
		}
		files := c.fetch(s)
		parts := strings.SplitN(files[s.URI], "---", 3)
		if len(files) != 1 || len(parts) != 3 || parts[0] != "" || !strings.Contains(parts[2], "Body") {
			t.Fatalf("%s has the files %q", s.URI, files)
		}
		var written, listed map[string]any
		c.must(yaml.Unmarshal([]byte(parts[1]), &written))
		c.must(json.Unmarshal(s.FrontMatter, &listed))
		got, _ := json.Marshal(listed)
		want, _ := json.Marshal(written)
		if string(got) != string(want) || listed["name"] != path.Base(path.Dir(s.URI)) {
			t.Errorf("%s is listed with %s and served with %s", s.URI, got, want)
		}
		root := strings.TrimSuffix(strings.TrimPrefix(s.URI, "skill://"), "/SKILL.md")
		if strings.HasPrefix(root, "id.") {
			root = "ID/" + path.Base(root)
		}
		heads[root], documents[root] = string(got), files[s.URI]
	}
	if diff := cmp.Diff(map[string]string{
		"kit":   `{"description":"A kit","metadata":{"team":"a"},"name":"kit","x-weights":[1,2.5,true,null]}`,
		"lower": `{"description":"d","name":"lower"}`,
		"colon": `{"allowed-tools":"Read Grep","description":"Use when: asked","name":"colon"}`,
		"bom":   `{"description":"d","name":"bom"}`,
		"twice": `{"description":"b","name":"twice"}`,
		"long":  `{"description":"` + strings.Repeat("é", 1024) + `","name":"long"}`,
		"bare":  `{"description":"The instructions called bare.","name":"bare"}`,
		"ID/kit": `{"description":"Use when a message mentions no, 1:30.",` +
			`"disable-model-invocation":true,"name":"kit","triggers":["no","1:30"]}`,
		"cafe-rules": `{"description":"Use when working on files that match db/**.",` +
			`"disable-model-invocation":true,"name":"cafe-rules","paths":["db/**"]}`,
		"docs": `{"description":"Use for all work in this project.","name":"docs"}`,
		"ts": `{"description":"Use when working on files that match *.ts.",` +
			`"disable-model-invocation":true,"name":"ts","paths":["*.ts"]}`,
	}, heads); diff != "" {
		t.Error(diff)
	}
	if documents["kit"] != mcpValid || documents["lower"] != "---\nname: lower\ndescription: d\n---\nBody" {
		t.Errorf("a valid file was changed: %q", documents)
	}
}

func TestMCPBundledFiles(t *testing.T) {
	c := newMCPClient(t, map[string]string{
		mcpSkills + "kit/SKILL.md":           mcpValid,
		mcpSkills + "kit/refs/50% #1 é.md":   "\uFEFFone",
		mcpSkills + "kit/refs/deep/logo.png": "\x89PNG\x00\xff",
		mcpSkills + "kit/refs/empty":         "",
		mcpSkills + "kit/.git/config":        "private",
		mcpSkills + "other/SKILL.md":         "Other",
		"project/private.txt":                "private",
	})
	for link, target := range map[string]string{
		"inside": "refs/empty", "out": "../../../private.txt", "up": "..", "loop": ".",
		"abs": c.path("project/private.txt"),
	} {
		if err := os.Symlink(target, c.path(mcpSkills+"kit/"+link)); err != nil {
			t.Skip(err)
		}
	}
	c.connect()
	const odd = "skill://kit/refs/50%25%20%231%20%C3%A9.md"
	want := map[string]string{
		"skill://kit/SKILL.md": mcpValid, odd: "\uFEFFone", "skill://kit/refs/deep/logo.png": "\x89PNG\x00\xff",
		"skill://kit/refs/empty": "", "skill://kit/inside": "",
	}
	for range 2 {
		got := c.fetch(c.ask("skills/get", mcpParams{URI: "skill://kit/SKILL.md"}).Skill)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		// The size stays, and nothing waits for a reload.
		c.write(mcpSkills+"kit/refs/50% #1 é.md", "\uFEFFtwo")
		want[odd] = "\uFEFFtwo"
	}
	for _, name := range []string{".git/config", "refs/../.git/config", "out", "abs"} {
		c.holds(c.call("read_skill_file", `{"name":"kit","path":"`+name+`"}`), "ERROR ")
	}
	c.holds(c.stderr(), "out is not served", "loop is not served")
	for uri, want := range map[string]string{
		"skill://kit/SKILL.md": "text/markdown false", "skill://kit/refs/deep/logo.png": "image/png true",
		"skill://kit/refs/empty":                      "application/octet-stream true",
		"skill://%6bit/refs/50%25%20%231%20%c3%a9.md": "text/markdown false",
	} {
		if _, got := c.read(uri); fmt.Sprint(got.MIMEType, " ", got.Blob != nil) != want {
			t.Errorf("%s is %+v, want the type and blob %s", uri, got, want)
		}
	}

	var children []string
	for _, dir := range []string{"skill://kit", "skill://kit/refs/deep"} {
		for _, r := range c.ask("resources/directory/read", mcpParams{URI: dir}).Resources {
			children = append(children, r.URI+" "+r.MIMEType)
		}
	}
	if diff := cmp.Diff([]string{
		"skill://kit/SKILL.md text/markdown", "skill://kit/inside ", "skill://kit/refs inode/directory",
		"skill://kit/refs/deep/logo.png image/png",
	}, children); diff != "" {
		t.Error(diff)
	}

	for _, uri := range []string{
		"", "skill://", "file://" + c.path("project/private.txt"), "skill://nope/SKILL.md",
		"skill://kit/nope", "skill://kit/refs/",
		"skill://kit/../other/SKILL.md", "skill://kit/%2e%2e/other/SKILL.md",
		"skill://kit/..%2Fother%2FSKILL.md", "skill://kit/refs%2Fempty",
		"skill://kit/refs/../SKILL.md", `skill://kit/..\other\SKILL.md`, "skill://kit//SKILL.md",
		"skill://kit/SKILL.md/x", "skill://kit/SKILL.md?x",
		"skill://kit/out", "skill://kit/abs", "skill://kit/up", "skill://kit/up/other/SKILL.md",
		"skill://kit/loop/SKILL.md",
		"skill://kit/.git/config", "skill://kit/%zz", "skill://kit/%00", "skill://kit/\x01",
	} {
		_, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		c.isInvalid(uri, err)
		for _, method := range []string{"skills/get", "resources/directory/read"} {
			_, err = c.try(method, mcpParams{URI: uri})
			c.isInvalid(uri, err)
		}
	}
	_, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "skill://kit/refs"})
	c.isInvalid("reading a folder", err)
	_, err = c.try("resources/directory/read", mcpParams{URI: odd})
	c.isInvalid("listing a file", err)
	_, err = c.try("skills/get", mcpParams{URI: odd})
	c.isInvalid("a file that is no SKILL.md", err)
}

func TestMCPLargeSkills(t *testing.T) {
	c := newMCPClient(t, map[string]string{mcpSkills + "kit/SKILL.md": mcpValid})
	for i := range 511 {
		c.write(fmt.Sprint(mcpSkills, "kit/refs/", i), "x")
	}
	c.connect()
	resources := func() string {
		return string(c.ask("skills/get", mcpParams{URI: "skill://kit/SKILL.md"}).Skill.Resources)
	}
	if n := strings.Count(resources(), "sha256:"); n != 512 {
		t.Errorf("%d digests for 512 files", n)
	}
	c.write(mcpSkills+"kit/one-more", "x")
	c.holds(resources(), `"dynamic"`)
	c.holds(c.stderr(), "over 512 files or 16 MiB")

	pages, seen := 0, map[string]bool{}
	for params := (mcpParams{URI: "skill://kit/refs"}); pages == 0 || params.Cursor != ""; pages++ {
		result := c.ask("resources/directory/read", params)
		for _, r := range result.Resources {
			seen[r.URI] = true
		}
		params.Cursor = result.NextCursor
	}
	if pages != 3 || len(seen) != 511 {
		t.Errorf("%d children in %d pages", len(seen), pages)
	}

	c.must(os.RemoveAll(c.path(mcpSkills + "kit/refs")))
	c.holds(resources(), "sha256:")
	c.must(os.Truncate(c.path(mcpSkills+"kit/one-more"), 16<<20+1))
	c.holds(resources(), `"dynamic"`)
	_, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "skill://kit/one-more"})
	c.holds(fmt.Sprint(err), "over the limit", "--limit file-bytes")
}

func TestMCPPagesSurviveAReload(t *testing.T) {
	c := newMCPClient(t, nil)
	var want, got []string
	for i := range 120 {
		c.write(fmt.Sprintf("%ss%03d.md", mcpSkills, i), "---\ntriggers: [x]\n---\nBody")
		want = append(want, fmt.Sprintf("skill://s%03d/SKILL.md", i))
	}
	c.connect()
	for params := (mcpParams{}); got == nil || params.Cursor != ""; {
		result := c.ask("skills/list", params)
		if got == nil {
			c.must(os.Remove(c.path(mcpSkills + "s000.md")))
			c.await("prompts", func() bool { return !strings.Contains(c.prompts(), "s000") })
		}
		for _, s := range result.Skills {
			got = append(got, s.URI)
		}
		params.Cursor = result.NextCursor
		if len(result.Skills) > 50 {
			t.Errorf("a page of %d skills", len(result.Skills))
		}
	}
	if !slices.Equal(got, want) {
		t.Error(cmp.Diff(want, got))
	}
	_, err := c.try("skills/list", mcpParams{Cursor: "made-up"})
	c.isInvalid("a made-up cursor", err)
}
