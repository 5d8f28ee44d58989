package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/diff/report/internal/outline"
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

func writeJUnit(w io.Writer, doc *outline.Outline) error {
	suite := junitSuite{junitTotals: junitTotals{Name: display.Line(doc.Tool)}}
	for _, err := range doc.InputErrors {
		text := display.Line(err.String())
		suite.add(junitCase{Name: text, Class: "input", Error: &junitProblem{Message: text}}, err.Position)
	}
	for _, b := range doc.Objects() {
		result, renamedFrom := b.Object()
		c := junitCaseOf(doc, b)
		if suite.add(c, result.Position); renamedFrom != nil { // each result has a case
			c.Name = display.Line(renamedFrom.Key.String())
			suite.add(c, renamedFrom.Position)
		}
	}
	for _, finding := range doc.Findings {
		suite.add(junitFinding(finding), finding.Position)
	}
	var notes []string
	for _, note := range doc.Notes() {
		notes = append(notes, display.Line(note.Message))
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
	if outline.IsFile(position) {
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

func junitCaseOf(doc *outline.Outline, b *outline.Block) junitCase {
	e, _ := b.Object()
	c := junitCase{Name: display.Line(e.Key.String()), Class: display.Line(e.Key.Kind)}
	_, _, words := doc.Title(b)
	problem := &junitProblem{c.Name + " " + display.Line(words.Text), string(e.Status), layout.Plain(doc.Details(b))}
	switch isRefused, isStalled := b.Fails(); {
	case isStalled:
		problem.Type = "Stalled"
		c.Failure = problem
	case e.Status == diff.Excluded && !isRefused:
		problem.Type = ""
		c.Skipped = problem
	case e.Status == diff.Unknown && (!doc.Validation || !isRefused):
		c.Error = problem
	case isRefused:
		problem.Type = "Refused"
		c.Failure = problem
	case e.Status == diff.InSync, doc.Validation, doc.Status != diff.OutOfSync: // a policy kept it out of the total
		c.Output = problem.Details
	default:
		c.Failure = problem
	}
	return c
}

func junitFinding(f outline.Finding) junitCase {
	c, text := junitCase{Name: display.Line(cmp.Or(f.Subject(), f.Rule)), Class: display.Line(f.Rule)}, display.Line(f.Message)
	if f.Level == outline.LevelNote {
		c.Output = text
	} else {
		c.Failure = &junitProblem{text, string(f.Level), text}
	}
	return c
}
