package report_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/health"
)

// awkward holds something that means more than text to each format's reader.
const awkward = "a\x1b[2J\u009b\u202e\x00\x7f\r\n::error::planted\n```\n~~~\n | ` </code><b> ]]> ##[error] [x](y) ##teamcity[a] [[ATTACHMENT|/a]] www.example.com %0A,\n"

// awkwardReport has that text in each place that an object or a file can put it.
func awkwardReport(t *testing.T) *diff.Report {
	t.Helper()
	r := compare(t, diff.Options{
		Mode:   diff.Manifests,
		Locate: func(*unstructured.Unstructured, string) diff.Position { return diff.Position{File: awkward, Line: 1} },
	}, objects{
		configMap("both", map[string]any{awkward: "new", "text": awkward + "new\n" + awkward, "near": "::error::planted\nnew\n```\n"}),
		configMap("created", map[string]any{"text": awkward}),
	}, objects{
		configMap("both", map[string]any{awkward: "old", "text": awkward + "old\n" + awkward, "near": "::error::planted\nold\n```\n"}),
		configMap("deleted", map[string]any{"text": awkward}),
	})
	if len(r.Results[0].Changes) != 3 {
		t.Fatalf("the sample must have three changes: %+v", r.Results[0])
	}
	r.Results[0].Changes[0].Manager = awkward
	r.Results = append(r.Results, &diff.Result{Status: diff.Unknown, Err: errors.New(awkward)})
	for _, result := range r.Results {
		result.Key = diff.Key{Group: awkward, Kind: awkward, Namespace: awkward, Name: awkward}
		result.Health = health.Result{Status: health.Degraded, Reason: awkward, Message: awkward}
		result.Warnings = []diff.Warning{{Code: diff.WarnHandEdit, Message: awkward}, {Code: diff.WarnNoSchema}}
	}
	r.Warnings = []diff.Warning{{Code: diff.WarnUnusedRule, Message: awkward}}
	return r
}

func writeAwkward(t *testing.T, format report.Format) string {
	t.Helper()
	return write(t, awkwardReport(t), report.Options{
		Format: format, InputErrors: []error{errors.New(awkward)}, Tool: awkward,
		Findings: []report.Finding{{Rule: awkward, Level: report.LevelError, Message: awkward, Object: diff.Key{Name: awkward}}},
	})
}

func TestTextStaysText(t *testing.T) {
	ownCommand := regexp.MustCompile(`^::(error|warning|notice) (file=[^:,]+,line=1,)?title=[^:,]+::`)
	for _, format := range report.Formats() {
		got := writeAwkward(t, format)
		if strings.ContainsAny(got, "\x1b\u009b\u202e\x00\x7f\r") || regexp.MustCompile(`##\w*\[|\[\[ATT`).MatchString(got) {
			t.Errorf("%s lets a control character or a runner's mark through:\n%q", format, got)
		}
		for line := range strings.Lines(got) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") && (format != report.GitHub || !ownCommand.MatchString(line)) {
				t.Errorf("%s lets text start a workflow command: %q", format, line)
			}
		}
	}
}

func TestStructuredFormatsStillParse(t *testing.T) {
	var decoded struct{ Results []struct{ Name string } }
	if err := json.Unmarshal([]byte(writeAwkward(t, report.JSON)), &decoded); err != nil || decoded.Results[0].Name != awkward {
		t.Errorf("escaping must not change what JSON means: %q, %v", decoded, err)
	}
	if sarif := writeAwkward(t, report.SARIF); !json.Valid([]byte(sarif)) || !strings.Contains(sarif, `\\[x\\](y)`) {
		t.Errorf("SARIF must be JSON in which text makes no link:\n%s", sarif)
	}
	var suites struct {
		Cases []struct{} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(writeAwkward(t, report.JUnit)), &suites); err != nil || len(suites.Cases) != 6 {
		t.Errorf("JUnit must be XML with a case for each result, finding and input error: %d cases, %v", len(suites.Cases), err)
	}
}

func TestMarkdownKeepsItsStructure(t *testing.T) {
	closesFence := regexp.MustCompile("^ {0,3}```")
	fenced := false
	for line := range strings.Lines(writeAwkward(t, report.Markdown)) {
		switch {
		case closesFence.MatchString(line):
			if want := map[bool]string{false: "```diff\n", true: "```\n"}[fenced]; line != want {
				t.Errorf("text opened or closed a fence: %q", line)
			}
			fenced = !fenced
		case fenced:
		case strings.Contains(line, "<b>"), strings.Contains(line, "]("), strings.Contains(line, "<code>"),
			strings.Contains(regexp.MustCompile("`[^`]+`").ReplaceAllString(line, ""), "www."):
			t.Errorf("text became markup: %q", line)
		case strings.HasPrefix(line, "|") && strings.Count(line, "|") != 4:
			t.Errorf("text added a cell: %q", line)
		}
	}
	if fenced {
		t.Error("a fence is left open")
	}
}

func TestColorOnlyAddsColor(t *testing.T) {
	r := awkwardReport(t)
	colors := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for _, format := range report.Formats() {
		plain, colored := write(t, r, report.Options{Format: format}), write(t, r, report.Options{Format: format, Color: true})
		if want := format == report.Text || format == report.Unified || format == report.Summary; (plain != colored) != want {
			t.Errorf("%s: only text, summary and unified have colour", format)
		}
		if colors.ReplaceAllString(colored, "") != plain {
			t.Errorf("%s: colour must change nothing else", format)
		}
	}
}
