//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// TestAction runs the scenarios in testdata/action/scenarios against the steps of action.yml.
func TestAction(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("the stand-in for gh needs jq")
	}
	prelude := read(t, "testdata/scenarios/prelude.sh") + stepFunctions(t) +
		read(t, "testdata/action/runner.sh")
	archives, _ := filepath.Glob("testdata/action/scenarios/*.txtar")
	if len(archives) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			root, check := unpackScenario(t, archive)
			if err := os.CopyFS(filepath.Join(root, "action", "scripts"), os.DirFS("../../scripts")); err != nil {
				t.Fatal(err)
			}
			runScenario(t, root, prelude+check)
		})
	}
}

// stepFunctions returns a shell function step_NAME for each step that has variables. The input x
// is taken from $input_x, and every other expression from a variable of runner.sh.
func stepFunctions(t *testing.T) string {
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Name, Run string
				Env       map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(read(t, "../../action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{
		"inputs.token":                       "token",
		"github.event.pull_request.base.sha": "$base_sha",
		"github.event.pull_request.head.sha": "$head_sha",
		"github.event.pull_request.number":   "7",
		"steps.check.outputs.report":         `$(sed -n s/^report=//p "$GITHUB_OUTPUT")`,

		"github.event.pull_request.head.repo.full_name != github.repository": "${fork:-false}",
	}
	for name, input := range action.Inputs {
		if name != "token" {
			values["inputs."+name] = fmt.Sprintf("${input_%s-%s}", name, input.Default)
		}
	}
	var script strings.Builder
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %s pastes an expression into a command", step.Name)
		}
		if step.Env == nil {
			continue
		}
		fmt.Fprintf(&script, "step_%s() (\n", step.Name)
		for name, expression := range step.Env {
			value, ok := values[strings.Trim(expression, "${ }")]
			if !ok {
				t.Fatalf("the test has no value for %s", expression)
			}
			fmt.Fprintf(&script, "export %s=\"%s\"\n", name, value)
		}
		fmt.Fprintf(&script, "%s\n)\n", step.Run)
	}
	return script.String()
}
