package document

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	yamlv2 "go.yaml.in/yaml/v2"
)

var (
	errSyntax        = errors.New("invalid YAML")
	errUnknownAnchor = fmt.Errorf(`%w: an alias names no anchor of its document; quote a value that starts with "*"`, errSyntax)
	errControl       = fmt.Errorf("%w: a control character; the input may be binary or hold terminal colours", errSyntax)
	errCutShort      = fmt.Errorf("%w, or is a List that is cut short", errObjectSize)
	errNoBreakSpace  = fmt.Errorf("%w: a no-break space (U+00A0) stands for a space", errSyntax)
	errFence         = errors.New("a Markdown code fence: remove it")
	errSlashes       = errors.New(`a "//" comment, which neither JSON nor YAML has`)
	errConflict      = errors.New("an unresolved merge conflict")
)

// syntaxCause finds words of our own for a parser's message, which may quote
// the input. The grammar's messages count lines from zero, the scanner's from one.
func syntaxCause(message string) (cause string, fromZero bool) {
	for _, known := range []struct {
		fragment, cause string
		fromZero        bool
	}{
		{"expected key", "the indentation does not line up, or text follows a quoted value", true},
		{"expected '-'", "the indentation does not line up with the list above", true},
		{"expected ',' or", "a comma or a closing bracket is missing", true},
		{"expected node content", "a value or a closing bracket is missing", true},
		{"<document start>", `more text follows the end of the document; check the indentation, or add a "---" line`, true},
		{"tag handle", "a tag is not defined", true},
		{"tab character", "a tab is used for indentation", false},
		{"cannot start any token", `a tab is used for indentation, or a value that starts with "@", "%" or a backtick needs quotes`, false},
		{"mapping values are not", `a colon is out of place; check the indentation, or quote a value that holds ": "`, false},
		{"sequence entries are not", "a list item is out of place", false},
		{"expected ':'", "a key has no colon after it", false},
		{"end of stream", "a quote is never closed", false},
		{"escape", "a backslash in double quotes starts no valid escape", false},
		{"hexdecimal", "a backslash in double quotes starts no valid escape", false},
	} {
		if strings.Contains(message, known.fragment) {
			return known.cause, known.fromZero
		}
	}
	return "check the quoting and the indentation", false
}

// explainSyntax says where and why f is not one YAML document.
func explainSyntax(f fragment, err error) *Problem {
	if err == nil {
		return &Problem{f.at, errSyntax}
	}
	message := err.Error()
	if i := strings.IndexFunc(f.text, isForbidden); i >= 0 {
		return &Problem{f.from(i).at, errControl}
	}
	if stray := strayLine(f); stray != nil {
		return stray
	}
	if rest, ok := strings.CutPrefix(message, "yaml: unknown anchor '"); ok {
		name, _, _ := strings.Cut(rest, "'")
		return &Problem{f.from(max(0, strings.Index(f.text, "*"+name))).at, errUnknownAnchor}
	}
	if strings.Contains(message, "exceeded max depth") {
		return &Problem{f.at, errDepth}
	}
	if precise := faultMessage(f.text); precise != nil {
		message = precise.Error()
	}
	cause, fromZero := syntaxCause(message)
	digits, _, _ := strings.Cut(strings.TrimPrefix(message, "yaml: line "), ":")
	line, noLine := strconv.Atoi(digits)
	if fromZero || noLine != nil {
		line++
	}
	line = min(line, strings.Count(strings.TrimSpace(f.text), "\n")+1)
	if at, ok := noBreakSpace(f, line); ok {
		return &Problem{at, errNoBreakSpace}
	}
	return &Problem{f.at.offset(line, 1), fmt.Errorf("%w: %s", errSyntax, cause)}
}

// strayLine finds a line that was left in from a merge, a web page or a program.
func strayLine(f fragment) *Problem {
	for offset, line := range lines(f.text) {
		switch {
		case strings.HasPrefix(line, "<<<<<<< "):
			return &Problem{f.from(offset).at, errConflict}
		case strings.HasPrefix(line, "```"):
			return &Problem{f.from(offset).at, errFence}
		case strings.HasPrefix(line, "//"), startsFlow(f.text) && strings.HasPrefix(strings.TrimLeft(line, " \t"), "//"):
			return &Problem{f.from(offset).at, errSlashes}
		}
	}
	return nil
}

// noBreakSpace finds that invisible character on the line of a fault or the one before.
func noBreakSpace(f fragment, faultLine int) (Place, bool) {
	number := 0
	for _, line := range lines(f.text) {
		if number++; (number == faultLine || number == faultLine-1) && strings.ContainsRune(line, '\u00a0') {
			return f.at.offset(number, 1), true
		}
	}
	return Place{}, false
}

// faultMessage asks kubectl's parser, which names the line of the fault where
// the newer one names the start of the enclosing block.
func faultMessage(text string) error {
	decoder := yamlv2.NewDecoder(strings.NewReader(text))
	for {
		if err := decoder.Decode(&discard{}); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// discard takes any document without expanding it.
type discard struct{}

func (*discard) UnmarshalYAML(func(any) error) error { return nil }

func isForbidden(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' && r != '\u0085' || r == 0xfffe || r == 0xffff
}

// explainOversize tells, without parsing it, why a document past the limit for
// one object was not read as a List.
func explainOversize(doc fragment) *Problem {
	const kindLine = "\nkind:"
	if failure := checkText(doc); failure != nil {
		return failure
	}
	if startsFlow(doc.text) && !layoutOf(doc.text).closed {
		return &Problem{doc.at, errCutShort}
	}
	first, last := strings.Index(doc.text, kindLine), strings.LastIndex(doc.text, kindLine)
	if first != last || first >= 0 && strings.HasPrefix(doc.text, kindLine[1:]) {
		return &Problem{doc.from(last + 1).at, errAppended}
	}
	return &Problem{doc.at, errObjectSize}
}
