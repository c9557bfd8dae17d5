package lint

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
)

// SARIFOptions configure [Report.WriteSARIF].
type SARIFOptions struct {
	// Root is the folder that files within it are named from; code scanning
	// services expect the repository root. The current folder if empty.
	Root    string
	Version string // of the tool; optional
	Extra   []Rule // as in [Options]
	Apart   bool   // one result for each place, and not for each cause
}

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Bases   map[string]sarifArtifact `json:"originalUriBaseIds"`
		Results []sarifResult            `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       skill.Code `json:"id"`
		Short    sarifText  `json:"shortDescription"`
		Full     sarifText  `json:"fullDescription"`
		Help     sarifText  `json:"help"`
		Defaults struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    skill.Code        `json:"ruleId"`
		RuleIndex *int              `json:"ruleIndex,omitempty"`
		Level     string            `json:"level"`
		Message   sarifText         `json:"message"`
		Locations []sarifLocation   `json:"locations"`
		Related   []sarifLocation   `json:"relatedLocations,omitempty"`
		Prints    map[string]string `json:"partialFingerprints"`
		Fixes     []sarifFix        `json:"fixes,omitempty"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted struct {
			Offset int `json:"byteOffset"`
			Length int `json:"byteLength"`
		} `json:"deletedRegion"`
		Inserted sarifText `json:"insertedContent"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitempty"`
	}
)

const sarifRoot = "%SRCROOT%"

// WriteSARIF writes the report as a SARIF 2.1.0 log.
func (r Report) WriteSARIF(w io.Writer, opts SARIFOptions) error {
	root, err := filepath.Abs(opts.Root)
	if err != nil {
		return err
	}
	base := sarifArtifact{URI: strings.TrimSuffix(fileURI(root), "/") + "/"}
	run := sarifRun{Results: []sarifResult{}, Bases: map[string]sarifArtifact{sarifRoot: base}}
	run.Tool.Driver = sarifDriver{Name: "skillcue", Version: opts.Version}
	// Square brackets could make a link of a skill's text, and braces a placeholder.
	plain := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	say := func(s string) sarifText {
		if root != filepath.Dir(root) {
			s = strings.ReplaceAll(s, root+string(filepath.Separator), "")
		}
		return sarifText{plain.Replace(s)}
	}
	indexes := map[skill.Code]*int{}
	for i, rule := range append(Rules(), opts.Extra...) {
		described := sarifRule{ID: rule.Code, Short: say(rule.Summary), Full: say(rule.Explanation)}
		described.Help = say(rule.Remedy)
		described.Defaults.Level = sarifLevel(rule.Severity)
		run.Tool.Driver.Rules, indexes[rule.Code] = append(run.Tool.Driver.Rules, described), &i
	}
	prints := r.Fingerprints(root)
	for _, group := range r.Causes(opts.Apart) {
		d := r.Diagnostics[group[0]]
		if d.Remedy != "" {
			d.Message += "; " + d.Remedy
		}
		result := sarifResult{
			RuleID: d.Code, RuleIndex: indexes[d.Code], Level: sarifLevel(d.Severity), Message: say(d.Message),
			Locations: []sarifLocation{}, Prints: map[string]string{"skillcue/v2": prints[group[0]]},
		}
		for n, i := range group {
			d := r.Diagnostics[i]
			if d.Path == "" {
				continue
			}
			at := sarifLocation{ID: n}
			at.Physical.Artifact, at.Physical.Region.StartLine = sarifArtifact{URI: fileURI(d.Path)}, max(d.Line, 1)
			if rel, inside := fspath.Rel(root, FileOf(d, root)); inside {
				at.Physical.Artifact = sarifArtifact{(&url.URL{Path: rel}).String(), sarifRoot}
			}
			if n == 0 {
				result.Locations = append(result.Locations, at)
			} else {
				result.Related = append(result.Related, at)
			}
			fixes := lists.Keep(r.Fixes, func(f Fix) bool { return f.Finding == d && len(f.Edits) > 0 })
			for _, fix := range lists.Head(fixes, 1) {
				change := sarifChange{at.Physical.Artifact, replacements(fix)}
				result.Fixes = append(result.Fixes, sarifFix{say(fix.Message), []sarifChange{change}})
			}
		}
		run.Results = append(run.Results, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// FileOf returns the path at which a code host can show a finding: that of the file which git holds,
// with the links within root resolved. A link that leaves root, or was refused, stands for itself.
func FileOf(d skill.Diagnostic, root string) string {
	resolved := []string{fspath.Real(d.Path), filepath.Join(fspath.Real(filepath.Dir(d.Path)), filepath.Base(d.Path))}
	if d.Code == skill.CodeOutsideProject {
		resolved = resolved[1:]
	}
	for _, path := range resolved {
		if rel, inside := fspath.Rel(fspath.Real(root), path); inside && filepath.IsAbs(d.Path) {
			return filepath.Join(root, rel)
		}
	}
	return d.Path
}

func replacements(fix Fix) []sarifReplacement {
	all := make([]sarifReplacement, len(fix.Edits))
	for i, e := range fix.Edits {
		all[i].Deleted.Offset, all[i].Deleted.Length, all[i].Inserted.Text = e.Start, e.End-e.Start, e.Text
	}
	return all
}

func sarifLevel(severity skill.Severity) string {
	if severity == skill.Info {
		return "note"
	}
	return string(severity)
}

func fileURI(path string) string {
	// A Windows path starts with its drive, and needs the slash too.
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
