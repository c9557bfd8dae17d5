package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runWASI gives the program no folder and no environment.
const runWASI = `
const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1" });
WebAssembly.instantiate(require("node:fs").readFileSync(process.argv[1]), wasi.getImportObject())
  .then(({ instance }) => { process.exitCode = wasi.start(instance); });`

func buildWasm(t *testing.T, system string, args ...string) {
	t.Helper()
	build := exec.CommandContext(t.Context(), "go", append([]string{"build"}, args...)...)
	build.Env = append(os.Environ(), "GOOS="+system, "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestWasmBuildsForJS(t *testing.T) { buildWasm(t, "js", "..") }

func TestWasmMatchesUnderWASI(t *testing.T) {
	program := filepath.Join(t.TempDir(), "match.wasm")
	buildWasm(t, "wasip1", "-o", program, "./testdata/wasi")
	out, err := exec.CommandContext(t.Context(), "node", "-e", runWASI, program).CombinedOutput()
	if err != nil {
		t.Fatalf("node, which must be of version 20 or later: %v\n%s", err, out)
	}
	for _, want := range []string{"Pin images.", "Never drop a column."} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
