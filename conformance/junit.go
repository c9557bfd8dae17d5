package conformance

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitReason `xml:"failure"`
	Skipped *junitReason `xml:"skipped"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML. A case's class is its level or, if it has none, its file.
func (r Report) WriteJUnit(w io.Writer) error {
	suite := junitSuite{Name: "skillcue conformance", Tests: len(r.Results), Failures: r.Failed, Skipped: r.Skipped}
	for _, result := range r.Results {
		c := junitCase{Name: result.ID, Class: result.File}
		if result.Level != "" {
			c.Class = string(result.Level)
		}
		reason := &junitReason{string(result.Outcome) + ": " + result.Message, strings.Join(result.Details(), "\n")}
		if result.Outcome.Fails() {
			c.Failure = reason
		} else if result.Outcome != Pass {
			c.Skipped = reason
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(suite, "  ", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, data)
	return err
}
