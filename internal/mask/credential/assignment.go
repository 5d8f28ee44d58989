package credential

import (
	"regexp"
	"strings"
)

// What may stand between a name and its value. Quotes may be escaped, in text within JSON.
var (
	operator = lazy(`^\\*["']?\]?[ \t]*(?::=|=>|=|:)[ \t]*`)
	// A flag's value is the next word, or the next item of a list.
	nextArgument = lazy(`^(?:\\*["'], *|["']?\r?\n *- +|[ \t]+(?:\\\r?\n[ \t]*)?)`)
	// A variable or a property is a name and a value, in YAML, JSON or XML.
	valueField   = lazy(`^(?:\\*["']?[,:]?\s*\\*["']?value\\*["']?[ \t]*[:=][ \t]*|</name>\s*<value>)`)
	blanks       = lazy(`^[ \t]+`)
	identifiedBy = lazy(`^(?i: (?:WITH \w+ )?BY )`)
	oneWord      = lazy(`^(?: +[\w.-]+ +|[ =]+)`)
	oracleUser   = lazy(`^:\w+/`)
	// The keys of a map in JSON: after the map's own key, and after a value.
	firstKey = lazy(`^\\*": *\{ *\\*"[\w.-]+\\*": *`)
	nextKey  = lazy(`^\\*", *\\*"[\w.-]+\\*": *`)
	// The quoted items of a list in brackets: at its start, and after an item.
	firstItem = lazy(`^(\[\s*)\\*["']`)
	nextItem  = lazy(`^(\\*["'],\s*)\\*["']`)
	// An item of a YAML list that is one word, and no map.
	scalarItem = lazy(`^(\r?\n *- +)\S*[^\s:](?:\r?\n|$)`)
	// The end of an XML tag, or of one whose attribute is the name.
	tagEnd = lazy(`^"?>(?:<!\[CDATA\[)?`)
	// The second argument of a call, as in define('DB_PASSWORD', 'x').
	secondArgument = lazy(`^(["'], *)["'][^"']+["'] *\)`)
	userAndColon   = lazy(`^[ =]["']?[A-Za-z][\w.@-]*:`)
	literalKey     = lazy(`^[ =](["']?)[\w.-]+=`)
	scheme         = lazy(`^(?:Bearer|Basic|Token|token) +`)
	blockHeader    = lazy(`^[|>][-+\d]*\r?\n`)
)

// assignment finds the value of the name at start:end, and returns where to go on.
func (s *scanner) assignment(start, end int, c certainty) int {
	name, before, rest := s.text[start:end], s.text[max(0, start-maxName):start], s.window(end)
	lead := before[strings.LastIndexByte(before, '\n')+1:]
	startsLine := len(lead) < maxName && strings.Trim(lead, " \t-#;") == ""
	if between := valueField().FindString(rest); between != "" {
		return s.value(end+len(between), c, strings.Contains(between, "\n") && !strings.ContainsAny(between, `,<`))
	}
	if strings.HasSuffix(before, "<") || strings.HasSuffix(before, `key="`) || strings.HasSuffix(before, `name="`) {
		if from := end + len(tagEnd().FindString(rest)); from > end {
			text, _, _ := strings.Cut(s.text[from:s.until(from, "<")], "]]>")
			return s.take(from, from+len(text), c)
		}
	}
	if strings.HasSuffix(before, "('") || strings.HasSuffix(before, `("`) || strings.HasSuffix(before, "( '") {
		if match := secondArgument().FindStringSubmatch(rest); match != nil {
			return s.value(end+len(match[1]), c, false)
		}
	}
	// A variable is read, unless PHP or Perl sets it.
	if strings.HasSuffix(before, "${") || strings.HasSuffix(before, "$") && !strings.HasPrefix(rest, " = '") && !strings.HasPrefix(rest, ` = "`) ||
		strings.HasSuffix(lead, "[ $") || strings.HasSuffix(lead, `[ "$`) {
		return end
	}
	between := operator().FindString(rest)
	from, isFile := end+len(between), strings.HasSuffix(s.text, "\n") || start > len(lead) || strings.Contains(rest, "\n")
	switch next := s.window(from); {
	case between == "" && name[0] == '-':
		if n := len(nextArgument().FindString(rest)); n > 0 && !strings.HasPrefix(strings.TrimLeft(rest[n:], `\"'`), "-") {
			return s.value(end+n, c, false)
		}
	case between == "":
		// Without an operator, only a quoted or random value, or a directive such as "requirepass x", is no sentence.
		line, _, _ := strings.Cut(rest, "\n")
		if words := strings.Fields(line); c == always && len(words) > 0 &&
			(startsLine && isFile && len(words) == 1 && isDirective(name, words[0]) && !strings.ContainsAny(lead, "#;") || strings.EqualFold(name, "password") && words[0][0] == '\'') {
			return s.after(end, blanks(), c)
		} else if c == always && len(words) > 0 && !strings.ContainsAny(words[0], "=$") && isRandom(words[0]) {
			return s.after(end, blanks(), ifRandom)
		}
	case strings.HasPrefix(next, "=") || strings.HasPrefix(next, "~") || strings.HasPrefix(next, ":"): // a comparison, or a scope
	case strings.ContainsAny(between[:1], `\"'`) && !strings.HasSuffix(before, strings.Trim(between, "\\] \t:=>")): // the name only ends a string
	case !strings.Contains(between, ":") || strings.ContainsAny(between, `"'=`):
		return s.value(from, c, startsLine && isFile != (name[0] == '-')) // a setting in a file, or a lone argument
	case startsLine && scalarItem().MatchString(next):
		for match := scalarItem().FindStringSubmatch(next); match != nil; match = scalarItem().FindStringSubmatch(s.window(from)) {
			from = s.until(s.value(from+len(match[1]), c, true), "\r\n")
		}
		return from
	case startsLine && blockHeader().MatchString(next):
		return s.block(s.until(from, "\n"), len(lead), c)
	case startsLine && isFile && !strings.Contains(lead, "#") && len(between) > 1:
		return s.value(from, c, true)
	case start == 0 && len(between) > 1 && (scheme().MatchString(next) || !strings.Contains(next, " ")),
		strings.HasSuffix(before, `-H "`), strings.HasSuffix(before, "-H '"), strings.HasSuffix(before, "{"), strings.HasSuffix(before, ", ") && strings.Contains(lead, "{"):
		return s.value(from, c, false)
	case len(between) > 1: // perhaps a sentence, as in "invalid token: expired"
		return s.value(from, ifRandom, false)
	}
	return end
}

// isDirective tells a line of two words from the end of a paragraph.
func isDirective(name, value string) bool {
	return (isPassword(name) || strings.ContainsAny(name, "_-")) && !strings.HasSuffix(value, ".")
}

// after finds a value that follows the expression's match.
func (s *scanner) after(end int, between *regexp.Regexp, c certainty) int {
	if n := len(between.FindString(s.window(end))); n > 0 {
		return s.value(end+n, c, false)
	}
	return end
}

// literal finds the value in kubectl's --from-literal=key=value. kubectl records the command
// without its quotes, so a value goes on to the next flag.
func (s *scanner) literal(end int) int {
	match := literalKey().FindStringSubmatch(s.window(end))
	if match == nil {
		return end
	}
	from := end + len(match[0])
	if match[1] != "" {
		return s.take(from, s.until(from, match[1]+"\n"), always)
	}
	if strings.HasPrefix(s.text[from:], `"`) || strings.HasPrefix(s.text[from:], "'") {
		return s.value(from, always, false)
	}
	for end = s.until(from, " \n"); end+1 < len(s.text) && s.text[end] == ' ' && !strings.ContainsAny(s.text[end+1:end+2], `-\|&>`); {
		end = s.until(end+1, " \n")
	}
	return s.take(from, end, always)
}

// value finds a quoted value, or else a word or the rest of the line.
func (s *scanner) value(from int, c certainty, toLineEnd bool) int {
	rest := s.text[from:]
	unescaped := strings.TrimLeft(s.window(from), `\`)
	if unescaped != "" && (unescaped[0] == '"' || unescaped[0] == '\'') {
		quote := rest[:len(s.window(from))-len(unescaped)+1]
		from += len(quote)
		end := from
		for end < len(s.text) && s.text[end] != '\n' && (!strings.HasPrefix(s.text[end:], quote) || s.text[end-1] == '\\') {
			end++
		}
		return s.take(from, end, c)
	}
	switch {
	case firstItem().MatchString(s.window(from)):
		for item := firstItem(); item.MatchString(s.window(from)); item = nextItem() {
			from = s.value(from+len(item.FindStringSubmatch(s.window(from))[1]), c, false)
		}
		return from
	case rest == "" || strings.ContainsAny(rest[:1], "{[") || strings.HasPrefix(rest, "$(") || strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "# "):
		return from // a map, a list, a template, a command or a comment
	case toLineEnd:
		line, _, _ := strings.Cut(s.text[from:s.until(from, "\r\n")], " #")
		if strings.Contains(s.text[max(0, from-1):from], "=") && strings.Contains(line, " ") && strings.ContainsAny(line, `-=\&|$`) {
			line, _, _ = strings.Cut(line, " ") // a command follows the variable
		}
		return s.take(from, from+len(strings.TrimRight(line, " \t")), c)
	}
	from += len(scheme().FindString(s.window(from)))
	// These separate the parts of a query, a connection string or a map, and may also be in a password.
	const separators, endOfValue = "&;,", " \t\r\n\"'\\"
	end := s.until(from, separators+endOfValue)
	for end < len(s.text) && strings.Contains(separators, s.text[end:end+1]) && !nextSetting().MatchString(s.window(end+1)) {
		end = s.until(end+1, separators+endOfValue)
	}
	if value := s.text[from:end]; !strings.ContainsAny(value, "({[") {
		end = from + len(strings.TrimRight(value, ")}]"))
	}
	return s.take(from, end, c)
}

var nextSetting = lazy(`^([A-Za-z][\w.-]*( [A-Za-z]+)?=|\s|$)`)

// block finds the lines of a YAML block that are indented by more than its key.
func (s *scanner) block(from, indent int, c certainty) int {
	end := from
	for line := range strings.Lines(s.text[from+1:]) {
		if len(line)-len(strings.TrimLeft(line, " ")) <= indent && strings.TrimSpace(line) != "" {
			break
		}
		end += len(line)
	}
	body := strings.TrimLeft(s.text[from:end], " \r\n")
	return s.take(end-len(body), end-len(body)+len(strings.TrimRight(body, " \r\n")), c)
}

// take adds a value if it is a credential, and returns its end, so that no text is read twice.
func (s *scanner) take(from, to int, c certainty) int {
	if from += len(scheme().FindString(s.text[from:to])); !strings.HasPrefix(s.text[from:to], "***") && c.holds(s.text[from:to]) {
		s.add(from, to)
	}
	return to
}
