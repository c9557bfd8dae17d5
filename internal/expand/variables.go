package expand

import "strings"

// Skills use Claude Code's names for these variables, whichever agent they are for.
const (
	projectVariable = "CLAUDE_PROJECT_DIR"
	folderVariable  = "CLAUDE_SKILL_DIR"
	sessionVariable = "CLAUDE_SESSION_ID"
)

// UsesSession reports whether a body may need the id of the conversation.
func UsesSession(body string) bool { return strings.Contains(body, sessionVariable) }

// Variables returns the built-in variables. The skill's folder and the session may be empty.
func Variables(project, folder, session string) map[string]string {
	variables := map[string]string{projectVariable: project}
	if folder != "" {
		variables[folderVariable] = folder
	}
	if session != "" {
		variables[sessionVariable] = session
	}
	return variables
}
