package opencode

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
)

// settings are the keys of one opencode.json that bear on skills. Nil stands for one that is absent.
type settings struct {
	Instructions []string
	Skills       struct{ Paths []string }
	Command      reading.Ordered[struct{ Template string }]
	Permission   json.RawMessage // an object, or one action for every tool
	Tools        struct{ Skill *bool }

	file       parse.Node
	isPersonal bool // it is the user's own, and so may name files outside the project
}

// A load is what one load knows.
type load struct {
	home, personal string   // personal is the first config folder, from home
	chain          []string // the working folder and its parents, up to the nearest with a .git entry
	files          []settings
	permissions    reading.Ordered[string] // patterns of names, and their actions
	noTool         bool

	repeats reading.Repeats
}

func applySettings(setup *profiles.Setup) {
	personal := setup.Home.Join(cmp.Or(setup.Getenv("XDG_CONFIG_HOME"), ".config")).Join("opencode")
	l := &load{home: setup.Home.Path(), personal: fspath.From(setup.Home.Path(), personal.Path())}
	for dir := setup.Workdir.Path(); !slices.Contains(l.chain, dir); dir = filepath.Dir(dir) {
		l.chain = append(l.chain, dir)
		if setup.Files != nil || git.HasEntry(dir) {
			break
		}
	}
	l.read(setup, personal, true)
	if len(l.files) == 2 && l.files[1].Instructions != nil {
		l.files[0].Instructions = nil // in this folder alone, the lists do not add up
	}
	for _, dir := range slices.Backward(l.chain) {
		l.read(setup, setup.Workdir.Join(dir), false)
	}
	for _, dir := range l.chain {
		l.read(setup, setup.Workdir.Join(dir).Join(".opencode"), false)
	}
	l.read(setup, setup.Home.Join(".opencode"), true)
	l.mergePermissions()

	setup.Layout.Passes, setup.Layout.Settle = l.passes(), l.settle
	setup.Rules.Touch.Router = router{setup.Files, setup.Workdir.Path()}
	if l.noTool {
		setup.Rules.Invocation.Tool = ""
	}
}

func (l *load) read(setup *profiles.Setup, folder parse.Node, isPersonal bool) {
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		if file := folder.Join(name); reading.Exists(file) {
			one := profiles.Read[settings](setup, file, reading.JSONC, "opencode does not start")
			one.file, one.isPersonal = file, isPersonal
			l.files = append(l.files, one)
		}
	}
}

// mergePermissions lets a pattern keep its first place and its last action.
func (l *load) mergePermissions() {
	var forAll string
	hasTool := true
	for _, one := range l.files {
		hasTool = reading.ValueOr(one.Tools.Skill, hasTool)
		permission := struct{ Skill json.RawMessage }{}
		_ = json.Unmarshal(one.Permission, &permission) // any other form says nothing of skills alone
		var own reading.Ordered[string]
		if json.Unmarshal(permission.Skill, &forAll) == nil {
			l.permissions = nil
		} else if json.Unmarshal(permission.Skill, &own) == nil {
			forAll = ""
		}
		for _, member := range own {
			l.permissions.Set(member.Key, member.Value)
		}
	}
	l.noTool = !hasTool || forAll == "deny"
}

// isDenied goes by the last pattern that matches. Only * and ? are special, and they match a slash too.
func (l *load) isDenied(name string) (denied bool) {
	plain := strings.NewReplacer("/", "\x00", "[", "\x01", `\`, "\x02")
	for _, member := range l.permissions {
		if matches, _ := path.Match(plain.Replace(member.Key), plain.Replace(name)); matches { // no pattern is bad now
			denied = member.Value == "deny"
		}
	}
	return denied || l.noTool
}
