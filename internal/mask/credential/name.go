// Package credential recognises passwords, tokens and private keys outside
// Secrets: by the name that they are given, or by their own form.
//
// Masking too much hides changes, so a reference to a credential is not one: the
// name of a Secret or of its key, a path, a variable or a template.
package credential

import (
	"slices"
	"strings"
)

// certainty is how surely a name says that its value is a credential.
type certainty uint8

const (
	never certainty = iota
	// ifRandom is for a name that only mentions one, such as DB_PASSWORD_PROD or tokenTTL.
	ifRandom
	// unlessName is for a name that is also used for a Secret or its key, such as secretKey.
	unlessName
	// unlessObjectName is for a name that is seldom used for a Secret, and never for its key.
	unlessObjectName
	always
)

// maxName is longer than any name that is meant as one.
const maxName = 128

// stems has a part of each word that certaintyOf looks for.
var stems = []string{"pass", "pw", "token", "secret", "key", "auth", "cred", "salt", "cookie", "psk"}

// stemsByStart holds 1 + a stem's index, under its first two letters in either case. No two stems share them.
var stemsByStart = func() (table [32][32]uint8) {
	for i, stem := range stems {
		table[stem[0]&31][stem[1]&31] = uint8(i + 1)
	}
	return table
}()

// hasStem spares most names the split into words.
func hasStem(name string) bool {
	var previous byte
	for i, c := range []byte(name) {
		if stem := stemsByStart[previous&31][c&31]; stem != 0 {
			if word, rest := stems[stem-1], name[i-1:]; len(rest) >= len(word) && strings.EqualFold(rest[:len(word)], word) {
				return true
			}
		}
		previous = c
	}
	return false
}

// IsName reports whether a field, variable or flag of this name may hold a credential.
func IsName(name string) bool { return certaintyOf(name) != never }

func certaintyOf(name string) certainty {
	if len(name) > maxName || !hasStem(name) && !strings.EqualFold(name[max(0, len(name)-len("pat")):], "pat") {
		return never
	}
	words := wordsOf(name)
	if len(words) == 0 || slices.ContainsFunc(words, isOneOf("checksum", "digest", "existing", "public", "pull")) {
		return never
	}
	last, previous := words[len(words)-1], ""
	if len(words) > 1 {
		previous = words[len(words)-2]
	}
	switch {
	case isPassword(last), hasSuffix(last, "token", "apikey", "apikeys", "clientsecret"), last == "authorization",
		last == "auth" && isOneOf("basic", "redis", "j")(previous) && strings.ToUpper(name) == name, // j ends NEO4J
		last == "pass" && !hasSuffix(previous, "proxy", "cgi", "wsgi", "grpc"),
		last == "secret" && isOneOf("client", "app", "api", "jwt", "cookie", "session", "shared", "signing", "hmac", "consumer")(previous),
		last == "keys" && previous == "api", last == "key" && isOneOf("api", "encryption", "license", "master", "signing")(previous),
		last == "key" && isOneOf("secret", "access", "private")(previous) && !slices.ContainsFunc(words, isPassword) && strings.Contains(name, "_"):
		return always
	case last == "secret" && previous == "webhook", last == "pat" && previous != "": // a personal access token
		return unlessObjectName
	case hasSuffix(last, "secret", "secretkey", "accesskey", "privatekey"), last == "credentials", last == "credential",
		last == "key" && isOneOf("secret", "access", "private")(previous):
		return unlessName
	case last == "hash" && !isPassword(previous), isOneOf("name", "names", "ref", "id", "file", "path", "dir", "url", "regex", "pattern", "version")(last):
		return never
	case last == "key" && isOneOf("account", "auth", "app", "routing", "service", "shared", "preshared", "storage")(previous),
		last == "key" && previous != "" && strings.ToUpper(name) == name, last == "data" && previous == "key",
		isOneOf("auth", "authkey", "creds", "salt", "cookie", "psk")(last),
		slices.ContainsFunc(words, func(word string) bool { return isPassword(word) || hasSuffix(word, "token", "tokens", "secret") }):
		return ifRandom
	}
	return never
}

func isPassword(word string) bool {
	return word == "pw" || hasSuffix(word, "password", "passwords", "passwd", "passphrase", "pwd", "requirepass", "masterauth", "bindpw", "rootpw",
		"passcode", "dbpass", "pgpass", "sqlpass", "adminpass", "rootpass", "userpass", "smtppass", "storepass", "keypass")
}

func isOneOf(words ...string) func(string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// wordsOf splits a name in any style, such as clientSecret or CLIENT_SECRET_2, into lower-case words.
func wordsOf(name string) []string {
	words, start := make([]string, 0, 8), 0
	lower := []byte(name)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] |= 0x20
		}
	}
	text := string(lower)
	for i := 0; i <= len(name); i++ {
		isEnd := i == len(name) || !isLetter(name[i])
		startsWord := !isEnd && i > start && isUpper(name[i]) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
		if (isEnd || startsWord) && i > start {
			words = append(words, text[start:i])
		}
		if isEnd {
			start = i + 1
		} else if startsWord {
			start = i
		}
	}
	return words
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c | 0x20) }
