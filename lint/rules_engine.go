package lint

import "github.com/skillcue/skillcue/skill"

// loadingRules describe the codes that the engine reports while it loads.
func loadingRules() []Rule {
	return []Rule{{
		Code: skill.CodeUnreadable, Severity: skill.Error,
		Summary: "A file or folder cannot be read.",
		Explanation: "It is a broken link, is not a regular file, or lacks permission. An import that cannot be read " +
			"is a warning.",
		Remedy: "repair or remove it",
	}, {
		Code: skill.CodeEncoding, Severity: skill.Error, Mend: repairHead,
		Summary:     "The bytes are not text that the agent reads.",
		Explanation: "The default profile reads UTF-8, and UTF-16 with a byte order mark. The agents read UTF-8 alone.",
		Remedy:      "save it as UTF-8",
	}, {
		Code: skill.CodeOverLimit, Severity: skill.Error,
		Summary:     "A limit on size, depth or number was passed.",
		Explanation: "Limits keep one file from exhausting the host. The message names the limit.",
		Remedy:      "make it smaller, or raise the limit with --limit",
	}, {
		Code: skill.CodeOutsideProject, Severity: skill.Error,
		Summary: "A link, an import or a setting leads out of the project, into .git, or to a private file.",
		Explanation: "A cloned repository must not pull private files into a prompt, so lint does not read the file. " +
			"Most agents follow such a link.",
		Remedy: "copy it into the project, or pass --allow-outside-links",
	}, {
		Code: skill.CodeNotRead, Severity: skill.Warning, Mend: renameRule,
		Summary: "The agent passes over a file that looks like a skill.",
		Explanation: "Its name, its ending or its folder is not one that the agent looks for. With `--profile`, this " +
			"is also every skill that stands in another agent's place, unless the chosen agent has a copy, a link or " +
			"a skill of the same name. A SKILL.md that just misses an agent's folder, as in `.claude/skill`, is " +
			"reported too.",
		Remedy: "move or rename it",
	}, {
		Code: skill.CodeCommentedOut, Severity: skill.Warning,
		Summary: "All of a rule or an instruction file stands in an HTML comment.",
		Explanation: "Claude Code drops such comments, so the file says nothing to it. A comment beside other text, " +
			"and a tool's short marker, are not reported.",
		Remedy: "take the text out of the comment, or delete the file",
	}, {
		Code: skill.CodeFrontMatter, Severity: skill.Warning, Mend: repairHead,
		Summary:     "Front matter is unclosed, misplaced or hidden.",
		Explanation: "An agent that does not recognise front matter reads it as body text, and none of its keys act.",
		Remedy:      "make three dashes the very first line, and close it with three more",
	}, {
		Code: skill.CodeInvalidYAML, Severity: skill.Error, Mend: repairHead,
		Summary: "The agent cannot parse the front matter.",
		Explanation: "OpenHands drops the file, and Claude Code loads it with no keys. The usual cause is an " +
			"unquoted colon or asterisk.",
		Remedy: "put the value in quotes",
	}, {
		Code: skill.CodeInvalidField, Severity: skill.Warning, Mend: repairHead,
		Summary:     "A key has a value that cannot be used.",
		Explanation: "The key does nothing. Where the agent refuses the file for it, it is an error.",
		Remedy:      "give it the type that the message names",
	}, {
		Code: skill.CodeInvalidName, Severity: skill.Error, Mend: nameAsFolder,
		Summary: "The agent refuses the skill's name.",
		Explanation: "OpenHands drops a SKILL.md whose name breaks the specification or differs from its folder. " +
			"A slip such as SKILLS.md, which loads as a file of its own, is a warning.",
		Remedy: "rename the skill and its folder",
	}, {
		Code: skill.CodeInvalidGlob, Severity: skill.Error,
		Summary:     "A glob does not compile.",
		Explanation: "It is left out. The skill's other globs still work.",
		Remedy:      "correct the glob",
	}, {
		Code: skill.CodeIgnoredKey, Severity: skill.Warning, Mend: respellKey,
		Summary: "A key that was meant to act does nothing.",
		Explanation: "It is a near miss such as `trigger` or `keywords`, stands under `metadata`, is set twice, or " +
			"is not read by this agent.",
		Remedy: "write the key that the message names",
	}, {
		Code: skill.CodeShadowed, Severity: skill.Warning,
		Summary:     "Another file has the same name.",
		Explanation: "Only the one of higher precedence is used. Identical copies and links are not reported.",
		Remedy:      "rename or remove one of them",
	}, {
		Code: skill.CodeReplacesBundled, Severity: skill.Info, OptIn: true,
		Summary:     "A skill has the name of one that comes with the agent.",
		Explanation: "The skill takes that one's place, so everyone who works in the project loses the agent's own.",
		Remedy:      "rename it, unless that is meant",
	}, {
		Code: skill.CodeTextRemoved, Severity: skill.Warning,
		Summary: "The agent masks or strips a part of the text.",
		Explanation: "Copilot writes `******` for what looks like a secret, such as `Bearer` and the next word, " +
			"in skills and in the files that a touch fires. It strips invisible characters from instruction files.",
		Remedy: "reword the line",
	}, {
		Code: skill.CodeFolderLost, Severity: skill.Error, Mend: repairHead,
		Summary: "One file makes the agent drop others too.",
		Explanation: "Some faults make OpenHands give up the whole folder, or all of the project's skills, and say " +
			"nothing.",
		Remedy: "repair the file that the message names",
	}, {
		Code: codeRefused, Severity: skill.Error,
		Summary:     "The chosen agent does not start with all these skills.",
		Explanation: "Mework refuses two selected skills of one name, and a selection that is over its size limit.",
		Remedy:      "rename, shorten or deselect skills",
	}, {
		Code: skill.CodeGitStale, Severity: skill.Warning,
		Summary:     "A remote is down, and its cached copy is in use.",
		Explanation: "The skills of `--skills-git` may be out of date.",
		Remedy:      "check the connection and the URL",
	}, {
		Code: skill.CodeGitFailed, Severity: skill.Warning,
		Summary: "Git cannot say which files are ignored.",
		Explanation: "Git refuses a repository that another user owns (safe.directory). " +
			"The instruction files of sub-folders are then not read.",
		Remedy: "make git status work in the project",
	}, {
		Code: skill.CodeInvalidPattern, Severity: skill.Warning,
		Summary:     "A trigger pattern cannot be used.",
		Explanation: "It is not an RE2 expression, or it matches empty text. The skill's other triggers still work.",
		Remedy:      "correct the pattern, and put it in single quotes",
	}, {
		Code: skill.CodeLinkAsText, Severity: skill.Warning,
		Summary: "Git checked a symbolic link out as a text file.",
		Explanation: "This happens on Windows, and wherever `core.symlinks` is false. An agent then gets only the " +
			"path.",
		Remedy: "set core.symlinks to true and check the file out again, or replace the link with a copy",
	}, {
		Code: skill.CodeUnknownEffect, Severity: skill.Info, Mend: respellGlobs,
		Summary: "What the agent does with this is not known.",
		Explanation: "It could not be observed and is not documented, so the profile's answer is an assumption, " +
			"which the message names.",
		Remedy: "use a form that the agent documents",
	}, {
		Code: skill.CodeInvalidSettings, Severity: skill.Error,
		Summary:     "An agent's settings file, or a plugin's manifest, cannot be used.",
		Explanation: "Most agents then ignore the whole file, or the whole plugin, and say nothing.",
		Remedy:      "repair the file",
	}, {
		Code: skill.CodeUnknownName, Severity: skill.Warning,
		Summary:     "A setting names a skill that does not exist.",
		Explanation: "A misspelt name under `disabled` leaves the skill on.",
		Remedy:      "use the name that skillcue list shows",
	}, {
		Code: codeNothing, Severity: skill.Error,
		Summary: "A path holds nothing to lint.",
		Explanation: "A check that looked at no file must not pass. For a README, or another single file in a skills " +
			"folder that is not a skill, it is only info, so that a commit hook can pass every changed file.",
		Remedy: "name a project, a skills folder, a skill's folder or a Markdown file",
	}}
}

// conversationRules describe the codes that only a conversation reports.
func conversationRules() []Rule {
	return []Rule{{
		Code: skill.CodeCommandNotRun, Severity: skill.Warning,
		Summary:     "An inline command stayed as text.",
		Explanation: "Commands run only where the host allows them.",
		Remedy:      "pass --allow-commands if you trust the skill",
	}, {
		Code: skill.CodeCommandFailed, Severity: skill.Warning,
		Summary:     "An inline command failed.",
		Explanation: "The model gets a note of the failure in place of the output.",
		Remedy:      "run the command by hand to see why",
	}, {
		Code: skill.CodeArgumentsUnused, Severity: skill.Warning,
		Summary: "No placeholder took the last arguments.",
		Explanation: "Arguments are split at spaces, and a placeholder takes one. Once any is filled, the rest are " +
			"not appended.",
		Remedy: "put a value of several words in quotes, or add $ARGUMENTS to the skill",
	}, {
		Code: skill.CodeNotInvocable, Severity: skill.Warning,
		Summary:     "A message asked for a skill that the user may not invoke.",
		Explanation: "The skill has `user-invocable: false`.",
		Remedy:      "remove that key, or let the model invoke it",
	}, {
		Code: skill.CodeNotRestored, Severity: skill.Warning,
		Summary:     "A compaction cut or left out an invoked skill.",
		Explanation: "Invoked skills are put back within a token budget, newest first.",
		Remedy:      "invoke it again, or shorten it",
	}}
}
