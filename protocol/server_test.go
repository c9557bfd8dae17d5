package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

func codes(t *testing.T, server *Server, input string) string {
	t.Helper()
	var out bytes.Buffer
	if err := server.Serve(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range bytes.Lines(out.Bytes()) {
		var status header
		if err := json.Unmarshal(line, &status); err != nil || status.OK == (status.Error != nil) {
			t.Fatalf("bad reply %s: %v", line, err)
		}
		got = append(got, "ok")
		if !status.OK {
			got[len(got)-1] = string(status.Error.Code)
		}
	}
	return strings.Join(got, " ")
}

func TestLinesAsProgramsWriteThem(t *testing.T) {
	got := codes(t, new(Server), "\uFEFF{\"op\":\"list\"}\r\n\n  \nnot json\n[]\n{\"op\":\"x\"}")
	if want := "no-conversation bad-request bad-request unknown-op"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLineLimit(t *testing.T) {
	const limit = 100_000
	line := func(size int) string { return `{"op":"` + strings.Repeat("x", size-len(`{"op":""}`)) + "\"}\r\n" }
	server := &Server{Limits: skill.Limits{MessageBytes: limit}}
	got := codes(t, server, line(limit)+line(limit+1)+line(5*limit)+line(20))
	if want := "unknown-op over-limit over-limit unknown-op"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnEndlessLineIsAnsweredBeforeItEnds(t *testing.T) {
	requests, client := io.Pipe()
	replies, out := io.Pipe()
	served := make(chan error)
	go func() {
		served <- (&Server{Limits: skill.Limits{MessageBytes: 1000}}).Serve(t.Context(), requests, out)
	}()
	go func() {
		for chunk := make([]byte, 4096); ; {
			if _, err := client.Write(chunk); err != nil {
				return
			}
		}
	}()
	if reply, err := bufio.NewReader(replies).ReadString('\n'); !strings.Contains(reply, string(inject.OverLimit)) {
		t.Errorf("got %q, %v", reply, err)
	}
	client.Close()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func FuzzLines(f *testing.F) {
	const fields = `"id":[1],"text":"/s git","path":"a/b.go","name":"s","args":"'","as":"b",` +
		`"selected":["code/s"],"state":{"version":1}`
	for op := range ops {
		f.Add(`{"op":"` + op + `",` + fields + "}\n" + `{"op":"system"}`)
	}
	opts := skillcue.Options{Workdir: f.TempDir(), OnlySources: true, Skills: []skillcue.Skill{
		{Name: "s", Triggers: []string{"git"}, Body: "$ARGUMENTS"}, {Name: "r", Paths: []string{"*.go"}},
	}}
	skills, err := skillcue.Open(f.Context(), opts)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, input string) {
		// An open could name any folder of this machine.
		for line := range strings.Lines(input) {
			var req request
			_ = json.Unmarshal([]byte(line), &req)
			hasBOM := input[0] >= 0xfe || strings.HasPrefix(input, "\uFEFF")
			if req.Op == "open" || hasBOM {
				t.Skip()
			}
		}
		server := new(Server)
		server.keep("", server.newFamily(&load{skills: skills}), skills.NewConversation())
		if got := codes(t, server, input); strings.Contains(got, string(codeInternal)) {
			t.Fatal(got)
		}
	})
}

func TestAChatTakesOnlyItsOwnOps(t *testing.T) {
	h := newHost(t)
	h.send("", "open")
	for _, tc := range [][2]string{
		{`"op":"new"`, "bad-request"},
		{`"op":"new","as":"c","chat":true,"state":{}`, "bad-state"},
		{`"op":"sync","conversation":"c"`, "no-conversation"},
		{`"op":"new","as":"c","chat":true`, "ok"},
		{`"op":"sync","messages":[]`, "unknown-op"},
		{`"op":"message","conversation":"c","text":"a"`, "unknown-op"},
		{`"op":"sync","conversation":"c"`, "bad-request"},
		{`"op":"sync","conversation":"c","messages":[{"role":"tool"}]`, "bad-request"},
		{`"op":"reply","conversation":"c"`, "bad-request"},
		{`"op":"hold","conversation":"c"`, "bad-request"},
		{`"op":"run","conversation":"c","call":{"tool":"absent"}`, "bad-request"},
		{`"op":"sync","conversation":"c","messages":[{"role":"user"}]`, "ok"},
	} {
		if got := codes(t, &h.server, "{"+tc[0]+"}"); got != tc[1] {
			t.Errorf("%s: got %s, want %s", tc[0], got, tc[1])
		}
	}
}

func TestAProjectInTheRequest(t *testing.T) {
	workdir := filepath.ToSlash(filepath.Join(t.TempDir(), "none"))
	open := func(files string) string {
		return `{"op":"open","workdir":"` + workdir + `","files":{` + files + "}}\n"
	}
	var out bytes.Buffer
	input := open(`"./db/AGENTS.md":"NESTED","`+workdir+`/.agents/skills/go/SKILL.md":"${A}"`) +
		`{"op":"configure","variables":{"A":"MINE"}}` + "\n" + `{"op":"reload"}` + "\n" +
		`{"op":"touch","path":"` + workdir + `/db/a.sql"}` + "\n" + `{"op":"invoke","name":"go"}`
	err := new(Server).Serve(t.Context(), strings.NewReader(input), &out)
	if err != nil || !strings.Contains(out.String(), "NESTED") || !strings.Contains(out.String(), "MINE") {
		t.Errorf("got %v after:\n%s", err, &out)
	}
	got := codes(t, new(Server), open("")+open(`"../a.md":""`)+open(`"a":"","a/b":""`)+open(`"a":"","./a":""`))
	if want := "ok bad-request bad-request bad-request"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
