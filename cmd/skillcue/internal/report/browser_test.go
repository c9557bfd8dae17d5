package report_test

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// harness loads the report in a frame, uses it as a reader would, and posts what it saw.
//
//go:embed testdata/harness.html
var harness string

type seen struct {
	Error                        string
	ByTokens, ByFires, Reversed  []string
	ByName                       []string
	SampleAtFirst, SampleOnClick bool
	SampleAfterChartClick        bool
	Sample, Highlighted          string
	Scripts, Images              int
	Ran, ThemeSwitches           bool
	FitsPhone, NameStaysWhole    bool
	FirstSection                 string
	Sides, Judgements, OnPhone   []string
	TilesAddUp, HeadingSticks    bool
	CutOff, Hidden               []string
}

func findChromium(t *testing.T) string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium on PATH: install it, or name it in CHROMIUM")
	return ""
}

func TestInABrowser(t *testing.T) {
	chromium, html := findChromium(t), page(t)
	results := make(chan seen, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, harness) })
	mux.HandleFunc("GET /report", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, html) })
	mux.HandleFunc("POST /seen", func(_ http.ResponseWriter, r *http.Request) {
		var s seen
		if err := json.NewDecoder(r.Body).Decode(&s); err != nil {
			s.Error = err.Error()
		}
		results <- s
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	// Not t.TempDir: the browser's helpers may still write there as they end.
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile,
		"--dump-dom", // ends the browser once the harness has loaded
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	browser := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	browser.WaitDelay = time.Second
	output, err := browser.CombinedOutput()
	if len(results) == 0 {
		t.Fatalf("the harness did not report; error %v, output:\n%s", err, output)
	}

	got, odd := <-results, "z"+markup
	want := seen{
		ByTokens: []string{"images", "commits", odd},
		ByFires:  []string{"commits", odd, "images"}, // 1,200, 10 and 1: as numbers, not as text
		Reversed: []string{"images", odd, "commits"},
		ByName:   []string{"commits", "images", odd},

		SampleOnClick: true, SampleAfterChartClick: true, Sample: "docker " + markup, Highlighted: "docker",
		CutOff: []string{}, Hidden: []string{},
		Scripts: 1, ThemeSwitches: true, FitsPhone: true, NameStaysWhole: true,

		FirstSection: "comparison", Sides: []string{"Before (main)", "After (draft)"},
		// The skill with ten changes leads, its wrong fire first.
		Judgements: []string{"gained, wrong", "gained", "gained"}, TilesAddUp: true, HeadingSticks: true,
		OnPhone: []string{
			"Skill", "Precision", "Recall", "Misses", "False fires", "Skill", "Status", "Fires", "Tokens",
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
