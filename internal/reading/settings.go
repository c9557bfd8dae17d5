package reading

import (
	"fmt"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// Settings decodes an agent's settings file. It returns the zero value for a file that
// is missing. For one that cannot be used it also returns a diagnostic, whose message
// ends with the consequence.
func Settings[T any](file parse.Node, decode func([]byte, any) error, consequence string) (T, []skill.Diagnostic) {
	var settings, none T
	if _, err := file.Stat(); err != nil {
		return none, nil
	}
	data, err := file.ReadFile()
	if err == nil {
		err = decode(data, &settings)
	}
	if err != nil {
		return none, []skill.Diagnostic{BadSettings(file, err, consequence)}
	}
	return settings, nil
}

// BadSettings reports a settings file or a manifest that cannot be used.
func BadSettings(file parse.Node, err error, consequence string) skill.Diagnostic {
	return skill.Diagnostic{
		Path: file.Path(), Code: skill.CodeInvalidSettings, Severity: skill.Error, Remedy: "repair the file",
		Message: fmt.Sprintf("the file cannot be used (%v), so %s", Cause(err), consequence),
	}
}

// Folders returns the names of a folder's entries that are, or link to, folders. They are sorted.
func Folders(dir parse.Node) []string {
	var names []string
	children, _ := dir.ReadDir() // a folder that is missing has none
	for _, child := range children {
		if IsFolder(dir.Join(child.Name())) {
			names = append(names, child.Name())
		}
	}
	return names
}

// IsFolder follows links.
func IsFolder(n parse.Node) bool {
	info, err := n.Stat()
	return err == nil && info.IsDir()
}

// Exists follows links.
func Exists(n parse.Node) bool {
	_, err := n.Stat()
	return err == nil
}
