package credential

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Span is where a credential stands in a text.
type Span struct{ From, To int }

// Find returns the credentials in a text, such as a file, a script, a URL or an
// argument. They may overlap. It takes time in proportion to the text.
func Find(text string) []Span {
	if isPlain(text) {
		return nil
	}
	s := scanner{text: text}
	s.privateKeys()
	s.positions()
	s.urls()
	s.defaults()
	s.words()
	return s.found
}

// isPlain reports whether a text is a name, a path or an image, as most values are. Those
// announce nothing, and their words are too short for a token.
func isPlain(text string) bool {
	for start := 0; ; {
		end := endOfWord(text, start)
		if end-start >= minToken && mayBeIssued(text[start:]) || end < len(text) && text[end] != '/' && text[end] != ':' || strings.HasPrefix(text[end:], ":/") {
			return false
		}
		if start = end + 1; start >= len(text) {
			return true
		}
	}
}

type scanner struct {
	text  string
	found []Span
	// flag announces the password of the command that is being read.
	flag string
}

func (s *scanner) add(from, to int) {
	if from < to {
		s.found = append(s.found, Span{from, to})
	}
}

// until returns the index of the first of chars from an index on, or the text's end.
func (s *scanner) until(from int, chars string) int {
	if n := strings.IndexAny(s.text[from:], chars); n >= 0 {
		return from + n
	}
	return len(s.text)
}

// window is as much of the text as is searched for what goes with a name.
func (s *scanner) window(from int) string { return s.text[from:min(from+maxName, len(s.text))] }

// The lines of a key may be escaped, commented or indented, and follow headers.
var privateKey = lazy(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\+[rn])*((?:[\w+/=:,.#\s]|-?\w|\\+[rn/])*[\w+/=])`)

func (s *scanner) privateKeys() {
	if !strings.Contains(s.text, "PRIVATE KEY") {
		return
	}
	for _, match := range privateKey().FindAllStringSubmatchIndex(s.text, -1) {
		s.add(match[2], match[3])
	}
}

// layouts holds the files and commands in which only its position tells a password.
var layouts = []struct {
	// sign spares most texts the expression, whose group is the password.
	sign       string
	expression func() *regexp.Regexp
}{
	// PgBouncer's user list.
	{`" "`, lazy(`(?m)^"[\w.@-]+" "((?:[^"\n]|"")+)"[ \t]*\r?$`)},
	{" >", lazy(`(?m)^[ \t]*user` + redisRules)},
	{"SETUSER", lazy(`SETUSER` + redisRules)},
	// MinIO's client takes an alias, an address, an access key and the secret key.
	{"mc ", lazy(`\bmc(?: +--?[\w-]+)* +(?:alias set|config host add)(?: +--?[\w-]+)*(?:(?: |\\\n)+[^\s\\]+){3}(?: |\\\n)+["']?([^\s"';]+)`)},
}

// In a Redis user's rules, > adds a password. A shell's redirection leads to a path.
const redisRules = `(?: +[^\s>]+)+ +['"]?>([^\s'"/&][^\s'"]*(?: +>\S+)*)`

func (s *scanner) positions() {
	for _, layout := range layouts {
		if strings.Contains(s.text, layout.sign) {
			for _, match := range layout.expression().FindAllStringSubmatchIndex(s.text, -1) {
				s.take(match[2], match[3], always)
			}
		}
	}
}

var (
	// Whoever has a chat's webhook can post to it.
	webhook = lazy(`^(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks|[\w-]+\.webhook\.office\.com/\w+)/(\w[\w@/-]{15,})`)
	port    = lazy(`^(\d*|\$.*|\{.*)[/?#,]`)
)

const endOfURL = " \t\r\n\"'`<>\\"

// urls finds the password in each URL, or a token in place of the user.
func (s *scanner) urls() {
	for end := 0; ; {
		n := strings.Index(s.text[end:], "://")
		if n < 0 {
			return
		}
		start := end + n + len("://")
		url := s.text[start:]
		url, _, _ = strings.Cut(url, "://")
		if n := strings.IndexAny(url, endOfURL); n >= 0 {
			url = url[:n]
		}
		end = start
		if strings.Contains(url, "hook") {
			if match := webhook().FindStringSubmatchIndex(url); match != nil {
				s.add(start+match[2], start+match[3])
			}
		}
		at := strings.IndexByte(url, '@')
		if at < 0 {
			continue
		}
		// People leave an @ or a slash in a password as it is.
		host, _, _ := strings.Cut(url[at:], "/")
		host, _, _ = strings.Cut(host, "?")
		at += strings.LastIndexByte(host, '@')
		switch user, password, found := strings.Cut(url[:at], ":"); {
		case strings.ContainsAny(user, "/?[") || strings.HasPrefix(url[at:], "@sha256:") || port().MatchString(password):
		case len(user) >= minToken && isRandom(user) && (!found || password == "x-oauth-basic"):
			s.add(start, start+len(user))
		case found && !isReference(password):
			s.add(start+at-len(password), start+at)
		}
	}
}

// A variable's default, in a shell or in Spring. A digit and a colon cut a substring.
var variableDefault = lazy(`\$\{([\w.-]+):[-=]?([^\s}?+:=-][^\n}:]*)\}`)

func (s *scanner) defaults() {
	if !strings.Contains(s.text, "${") {
		return
	}
	for _, match := range variableDefault().FindAllStringSubmatchIndex(s.text, -1) {
		s.take(match[4], match[5], certaintyOf(s.text[match[2]:match[3]]))
	}
}

// minToken is the least length of a token that no name announces.
const minToken = 20

// Issuers give their tokens a prefix, so that they can be found. eyJ starts a JSON Web Token.
var issuedToken = lazy(`^(gh[opsur]_\w{30}|github_pat_|glpat-|glsa_|xox[abpr]-\d|[sr]k_live_|sk-(proj|ant)-|(npm|hf)_[A-Za-z\d]{30}|SG\.[\w-]{22}\.|hvs\.\w{20}|AGE-SECRET-KEY-1|AIza[\w-]{35}$|eyJ[\w-]+\.eyJ[\w-]+\.)`)

// mayBeIssued spares most words the expression.
func mayBeIssued(word string) bool { return strings.IndexByte("gxsrhnASe", word[0]) >= 0 }

var isNameByte = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.'
	}
	return table
}()

func endOfWord(text string, end int) int {
	for end < len(text) && isNameByte[text[end]] {
		end++
	}
	return end
}

// words looks at each word, and at what follows those that announce a credential.
func (s *scanner) words() {
	patchesSecret := strings.Contains(s.text, "patch secret")
	ofSecret := strings.Contains(s.text, "--from-literal") && strings.Contains(s.text, "secret ")
	for end := 0; end < len(s.text); {
		start := end
		end = endOfWord(s.text, start)
		switch word := s.text[start:end]; {
		case word == "":
			if s.flag != "" && strings.ContainsAny(s.text[end:end+1], "|;&\n") && s.text[end-1] != '\\' {
				s.flag = ""
			}
			end++
		case len(word) >= minToken && mayBeIssued(word) && issuedToken().MatchString(word):
			s.add(start, end)
		case word == "--from-literal" && ofSecret:
			end = s.literal(end)
		case patchesSecret && (word == "data" || word == "stringData"):
			for key := firstKey(); key.MatchString(s.window(end)); key = nextKey() {
				end = s.after(end, key, always)
			}
		case word == "Bearer" || word == "Basic":
			end = s.after(end, blanks(), ifRandom)
		case word == "IDENTIFIED" || word == "identified" && strings.HasPrefix(s.text[end:], " by '"):
			end = s.after(end, identifiedBy(), always)
		case word == "auth-pass": // of Redis Sentinel, after the master's name
			end = s.after(end, oneWord(), always)
		case word == "thin" && strings.HasSuffix(s.text[:start], "oracle:"):
			if user := oracleUser().FindString(s.window(end)); user != "" {
				end = s.take(end+len(user), s.until(end, "@"+endOfURL), always)
			}
		case (word == "key" || word == "sig") && start > 0 && strings.ContainsAny(s.text[start-1:start], "?&"):
			end = s.after(end, operator(), ifRandom)
		case word == "-u" || word == "--user":
			end = s.after(end, userAndColon(), unlessName)
		case word == "tcp" && strings.HasSuffix(s.text[:start], "@") && strings.HasPrefix(s.text[end:], "("):
			s.dataSource(start - 1)
		default:
			if next := s.command(start, end); next > end {
				end = next
			} else if c := certaintyOf(word); c != never {
				end = s.assignment(start, end, c)
			}
		}
	}
}

// dataSource finds the password in user:password@tcp(host), as Go's MySQL driver has it.
func (s *scanner) dataSource(at int) {
	login := s.text[max(0, at-maxName):at]
	login = login[strings.LastIndexAny(login, endOfURL)+1:]
	if _, password, _ := strings.Cut(login, ":"); !isReference(password) && !strings.HasPrefix(password, "//") {
		s.add(at-len(password), at)
	}
}
