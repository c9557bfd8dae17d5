package skillcue_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
)

// go doc shows nothing of an alias, so the package's documentation has to.
func TestThePackageDocumentationNamesEveryMethodAndErrorCode(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	var wanted []string
	for method := range reflect.TypeFor[*skillcue.Conversation]().Methods() {
		wanted = append(wanted, "\tconv."+method.Name+"(")
	}
	codes := regexp.MustCompile(`(\w+) +ErrorCode = `).FindAllStringSubmatch(read("inject/result.go"), -1)
	if len(codes) == 0 {
		t.Fatal("the error codes have moved")
	}
	for _, code := range codes {
		wanted = append(wanted, "\tinject."+code[1]+" ")
	}
	doc := read("doc.go")
	for _, line := range wanted {
		if !strings.Contains(doc, line) {
			t.Errorf("doc.go lacks %q", line)
		}
	}
}
