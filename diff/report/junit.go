package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Details string `xml:",chardata"`
}

func writeJUnit(w io.Writer, doc *document) error {
	suite := junitSuite{junitTotals: junitTotals{Name: display.Line(doc.tool)}}
	for _, err := range doc.inputErrors {
		text := display.Line(err.String())
		suite.add(junitCase{Name: text, Class: "input", Error: &junitProblem{Message: text}}, err.position)
	}
	for _, e := range doc.entries {
		c := junitCaseOf(doc, e)
		if suite.add(c, e.Position); e.renamedFrom != nil { // each result has a case
			c.Name = display.Line(e.renamedFrom.Key.String())
			suite.add(c, e.renamedFrom.Position)
		}
	}
	for _, finding := range doc.findings {
		suite.add(junitFinding(finding), finding.Position)
	}
	var notes []string
	for _, note := range doc.notes() {
		notes = append(notes, display.Line(warningText(note)))
	}
	suite.Output = strings.Join(notes, "\n")
	encoded, err := xml.MarshalIndent(junitSuites{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding JUnit: %w", err)
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}

func (s *junitSuite) add(c junitCase, position diff.Position) {
	if isFile(position) {
		c.File, c.Line = display.Line(position.File), position.Line
	}
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

func junitCaseOf(doc *document, e *entry) junitCase {
	c := junitCase{Name: display.Line(e.Key.String()), Class: display.Line(e.Key.Kind)}
	_, words := doc.outcome(e)
	problem := &junitProblem{c.Name + " " + display.Line(words.text), string(e.Status), plain(doc.details(blockOf(e), 0))}
	switch {
	case e.Status == diff.Excluded:
		problem.Type = ""
		c.Skipped = problem
	case e.Status == diff.Unknown && (doc.wording != Validation || len(e.refusals) == 0):
		c.Error = problem
	case len(e.refusals) > 0:
		problem.Type = "Refused"
		c.Failure = problem
	case e.Status == diff.InSync, doc.wording == Validation, doc.status != diff.OutOfSync: // a policy kept it out of the total
		c.Output = problem.Details
	default:
		c.Failure = problem
	}
	return c
}

func junitFinding(f Finding) junitCase {
	c, text := junitCase{Name: display.Line(cmp.Or(f.subject(), f.Rule)), Class: display.Line(f.Rule)}, display.Line(f.Message)
	if f.Level == LevelNote {
		c.Output = text
	} else {
		c.Failure = &junitProblem{text, string(f.Level), text}
	}
	return c
}
