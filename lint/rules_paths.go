package lint

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func pathRules() []Rule {
	return []Rule{{
		Code: "path-missing", Severity: skill.Warning, Run: checkPaths,
		Summary: "A text names a file or a folder that is not there.",
		Explanation: "The model looks for it, and then guesses. A path may start at the text's folder or any " +
			"above it, or be the end of a tracked file's. It counts if git saw it go in the last 1,000 commits, " +
			"or if it is a link, a skill's own script or a code span that names a file in a folder that exists. " +
			"Examples, placeholders, files that git ignores and files that the text says to create do not count.",
		Remedy: "correct the path, or remove what the text says of it",
	}, {
		Code: "path-personal", Severity: skill.Warning, Run: checkHomePaths,
		Summary: "A shared text names a path in one person's home folder.",
		Explanation: "It works on the author's machine alone. Personal files such as `CLAUDE.local.md`, and paths on " +
			"a server or in a container, do not count.",
		Remedy: "start it at the project's root, at the skill's folder or at ~",
	}}
}

var (
	pathWord   = lazy.Regexp(`^([\pL\w.][\pL\w.@+/-]*?)[.:;!?]*(?:[:#][\w:.-]+)?$`)
	hasEnding  = lazy.Regexp(`[^/]\.[a-z][a-z0-9]{0,5}$`)
	bundled    = lazy.Regexp(`^(?:scripts|references|assets)/`)
	homeFolder = lazy.Regexp(`(?:^|[\s"'(=` + "`" + `]|file://)` +
		`((?:/Users/|/home/|[A-Z]:[\\/]+Users[\\/]+)(\w[\w.-]*))[\\/]`)
	nobody = lazy.Regexp(`(?i)^(?:user\w*|you\w*|me|dev\w*|alice|bob|j(?:ohn|ane)\w*|shared|public|runner|node|` +
		`ubuntu|ec2-user|vscode|app\w*|admin|deploy|claude|agent|sandbox|linuxbrew|jovyan|vagrant)$`)
	elsewhere = lazy.Regexp(`(?i)\b(?:prod\w*|server|ssh|remote|container|docker|sandbox|vm|never|not|avoid|bad)\b`)
	// These turn what only says where a path starts into spaces, so that offsets stay.
	blankFolder = strings.NewReplacer("{baseDir}/", strings.Repeat(" ", 10),
		"${CLAUDE_SKILL_DIR}/", strings.Repeat(" ", 20))
	blankRoot = strings.NewReplacer("](mdc:", "](    ", "](/", "]( ", "$CLAUDE_PROJECT_DIR/", strings.Repeat(" ", 20))
)

// fileLinks returns the links of a text to files. A bare word, or a path with a variable in it,
// stands for an address that the model fills in.
func fileLinks(text string) []markdown.Reference {
	return slices.DeleteFunc(markdown.References(text), func(r markdown.Reference) bool {
		return r.IsImport || r.Path == "." || !strings.ContainsAny(r.Path, "./") ||
			strings.ContainsAny(r.Path, "${}<>*…~\n\x00") || strings.Contains(r.Path, "...")
	})
}

// A pathMention is a mention of a path, with each path from the project's root that it may mean.
type pathMention struct {
	mention
	meanings []string
	isLink   bool
}

// isShortFor returns a test of whether m is a short form of a file's path. If the file has moved
// down from where m says, or belongs to another skill, the text must also name its folder.
func (m pathMention) isShortFor(removal git.Removal) func(file string) bool {
	name := path.Clean(m.name)
	isOwn := m.in.Format == skill.AgentSkill && bundled().MatchString(name)
	return func(file string) bool {
		folder, ends := strings.CutSuffix(file, "/"+name)
		needsFolder := isOwn || file == removal.To && strings.Contains(name, "/")
		return ends && !m.isLink && (!needsFolder || strings.Contains(m.in.Body, path.Base(folder)))
	}
}

// missingPaths returns the mentions in s of paths that are not on disk.
func (p *Pass) missingPaths(s *skill.Skill) (missing []pathMention) {
	body, isSkill := blankRoot.Replace(blankFolder.Replace(s.Body)), s.Format == skill.AgentSkill
	code, taken := regions(markdown.Code(body)), map[int]bool{}
	for _, l := range bundledLinks(s) {
		taken[l.Start] = true // link-missing has these
	}
	add := func(name string, offset int, isLink bool) {
		m := pathMention{mention{s, name, offset, false}, p.meanings(s, name), isLink}
		if !taken[offset] && len(m.meanings) > 0 && !slices.ContainsFunc(m.meanings, p.exists) {
			region, inCode := code.at(offset)
			name = path.Clean(name)
			isSample := region.Fence && body[max(offset-1, 0)] == '`' // Markdown within a fence
			isOwn := isSkill && inCode && !isSample && bundled().MatchString(name)
			isLinked := isLink && !reading.IsHidden(strings.ReplaceAll(name, "../", ""))
			m.isPlain = hasEnding().MatchString(name) &&
				(isLinked || isOwn || (isLink || inCode && !region.Fence) && p.hasFolder(s, name))
			missing = append(missing, m)
		}
		taken[offset] = true
	}
	for _, l := range fileLinks(body) {
		add(l.Path, l.Start, true)
	}
	end := 0
	endsWord := func(r rune) bool { return strings.ContainsRune(" \t\r\n`\"'()[],|", r) }
	for word := range strings.FieldsFuncSeq(body, endsWord) {
		end += strings.Index(body[end:], word) + len(word)
		if s.Format != skill.Instructions { // there, the loader reports a missing import
			word = strings.TrimPrefix(word, "@")
		}
		isLabel := strings.HasPrefix(strings.TrimPrefix(body[end:], "`"), "](") // the link's target counts
		if !isLabel && strings.ContainsAny(strings.Trim(word, "."), "./") {
			m := pathWord().FindStringSubmatch(word)
			if m != nil && (strings.Contains(m[1], "/") || hasEnding().MatchString(m[1])) {
				add(m[1], end-len(word), false)
			}
		}
	}
	return missing
}

// meanings returns name as a path from the project's root, starting at the folder of s and at each above it.
// It returns none for a name that leads out of the project.
func (p *Pass) meanings(s *skill.Skill, name string) (paths []string) {
	for _, dir := range slices.Compact([]string{filepath.Dir(s.Source), s.Dir}) {
		from, inside := fspath.Rel(p.project, dir)
		for ; inside && fs.ValidPath(path.Join(from, name)); from = path.Dir(from) {
			paths, inside = append(paths, path.Join(from, name)), from != "."
		}
	}
	return paths
}

func (p *Pass) exists(name string) bool {
	_, err := p.disk.Lstat(filepath.Join(p.project, name))
	return !os.IsNotExist(err)
}

// hasFolder reports whether a path starts in one of the project's folders. A skill may be written for any
// project, and a hidden folder is in many, so there the file's own folder must exist.
func (p *Pass) hasFolder(s *skill.Skill, name string) bool {
	folder, _, isNested := strings.Cut(name, "/")
	if s.Format == skill.AgentSkill || strings.HasPrefix(folder, ".") {
		folder = path.Dir(name)
	}
	return isNested && p.installed(s.Source) && slices.ContainsFunc(p.meanings(s, folder), p.exists)
}

func checkPaths(ctx context.Context, p *Pass) error {
	var missing []pathMention
	for _, s := range p.texts() {
		missing = append(missing, p.missingPaths(s)...)
	}
	if len(missing) == 0 {
		return nil
	}
	byName, err := p.filesByName(ctx)
	var paths []string
	missing = slices.DeleteFunc(missing, func(m pathMention) bool {
		return slices.ContainsFunc(m.meanings, func(name string) bool { return p.inSubmodule(byName, name) })
	})
	for _, m := range missing {
		paths = append(paths, m.meanings...)
	}
	removals := git.Removals(ctx, p.project, slices.Compact(slices.Sorted(slices.Values(paths))))
	var stale []pathMention
	fates, excused := map[mention]string{}, map[mention]bool{}
	for _, m := range missing {
		var removal git.Removal
		at := slices.IndexFunc(m.meanings, func(name string) bool { _, ok := removals[name]; return ok })
		if at >= 0 {
			removal = removals[m.meanings[at]]
			fates[m.mention] = fate(removal)
		}
		name := path.Clean(m.name)
		namesakes := byName[path.Base(name)]
		if at < 0 && !m.isPlain || slices.ContainsFunc(namesakes, m.isShortFor(removal)) {
			continue
		}
		if at < 0 && len(namesakes) == 1 && p.exists(namesakes[0]) {
			fates[m.mention] = fmt.Sprintf(", but %q does", namesakes[0])
		}
		if m.isExcused(at >= 0 || m.isLink && !madeUpName().MatchString(name)) {
			excused[mention{in: m.in, name: m.name}] = true
		}
		stale = append(stale, m)
	}
	for _, m := range p.withoutIgnored(ctx, stale) {
		if !excused[mention{in: m.in, name: m.name}] {
			p.reportMention(m.mention, "%.200q does not exist%s", fates[m.mention])
		}
	}
	return err
}

// inSubmodule reports whether a path lies in a folder that git lists as one entry, and whose content may be absent.
func (p *Pass) inSubmodule(byName map[string][]string, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if slices.Contains(byName[path.Base(dir)], dir) && p.exists(".gitmodules") {
			children, err := p.disk.ReadDir(filepath.Join(p.project, dir))
			return err == nil && len(children) == 0
		}
	}
	return false
}

// withoutIgnored drops the paths that git ignores, since a build or a person makes those.
func (p *Pass) withoutIgnored(ctx context.Context, all []pathMention) []pathMention {
	resolve := func(name string) string { return fspath.Real(filepath.Join(p.project, name)) }
	var paths []string
	for _, m := range all {
		paths = append(append(paths, m.in.Dir), lists.Map(m.meanings, resolve)...)
	}
	ignored, _ := git.Ignored(ctx, paths) // where git cannot say, all are reported
	return slices.DeleteFunc(all, func(m pathMention) bool {
		if ignored[m.in.Dir] != (git.Rule{}) { // so is every path that starts there
			m.meanings = m.meanings[len(m.meanings)-1:]
		}
		return slices.ContainsFunc(m.meanings, func(name string) bool { return ignored[resolve(name)] != git.Rule{} })
	})
}

func checkHomePaths(ctx context.Context, p *Pass) error {
	for _, s := range p.texts() {
		isPersonal := strings.Contains(filepath.Base(s.Source), ".local.")
		if isPersonal || !strings.Contains(s.Body, "Users") && !strings.Contains(s.Body, "/home/") {
			continue
		}
		for _, at := range homeFolder().FindAllStringSubmatchIndex(s.Body, -1) {
			m := mention{in: s, name: s.Body[at[2]:at[3]], offset: at[2]}
			before, _ := m.sentence()
			user := s.Body[at[4]:at[5]]
			if nobody().MatchString(user) || madeUpName().MatchString(user) || elsewhere().MatchString(before) {
				continue
			}
			if ignored, _ := git.Ignored(ctx, []string{fspath.Real(s.Source)}); len(ignored) > 0 {
				break
			}
			p.reportMention(m, "%q is one person's home folder, which others do not have")
		}
	}
	return nil
}
