// Package words tells what a phase, a reason or a condition's type means, from
// the English words in it.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// Tone is what a text says about an object. If a text has several, the greatest wins.
type Tone int

// The tones.
const (
	Neutral Tone = iota
	Good         // Ready, Succeeded
	Unready      // NotReady, Unavailable: not good, with no cause given
	Busy         // Creating, WaitingForPods
	Paused       // Suspended, Stopped
	Failure      // ReconcileError, SecretNotFound
)

// maxText bounds the work on a message; what matters comes at its start.
const maxText = 256

// Split returns the words of CamelCase, SNAKE_CASE or prose, in lower case.
func Split(text string) []string {
	text = text[:min(len(text), maxText)]
	list := make([]string, 0, 4)
	start := -1
	for i := 0; i <= len(text); i++ {
		letter := isUpper(text, i) || isLower(text, i)
		// The capital that starts a word follows a small letter, or ends an acronym.
		startsWord := isUpper(text, i) && (isLower(text, i-1) || isLower(text, i+1)) && (start < 0 || !isPrefix(text[start:i], text[i:]))
		if start >= 0 && (!letter || startsWord) {
			list = append(list, strings.ToLower(text[start:i]))
			start = -1
		}
		if letter && start < 0 {
			start = i
		}
	}
	return list
}

func isOneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

func hasAny(list []string, choices ...string) bool {
	return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(choices, word) })
}

// isPrefix reports whether a capital falls inside a word, as in UnHealthy and InActive.
func isPrefix(word, rest string) bool {
	switch word {
	case "Un", "un", "Dis", "Mis":
		return true
	case "In":
		return slices.ContainsFunc([]string{"Active", "Valid", "Complete", "Compatible", "Consistent"}, func(end string) bool { return strings.HasPrefix(rest, end) })
	}
	return false
}

func isUpper(text string, i int) bool {
	return i < len(text) && text[i] <= unicode.MaxASCII && unicode.IsUpper(rune(text[i]))
}

func isLower(text string, i int) bool {
	return i >= 0 && i < len(text) && text[i] <= unicode.MaxASCII && unicode.IsLower(rune(text[i]))
}

// ToneOf returns the greatest Tone in a text. A negation ends with its clause, as in "not ready: error".
func ToneOf(text string) Tone {
	tone := Neutral
	for clause := range strings.FieldsFuncSeq(text[:min(len(text), maxText)], func(r rune) bool { return r == ':' || r == ',' || r == ';' || r == '(' }) {
		tone = max(tone, toneOf(Split(clause)))
	}
	return tone
}

// Opening returns the tone of a text's first word or phrase, as in "Error: ...".
func Opening(text string) Tone {
	list := Split(text)
	if len(list) > 1 && pairTone(list[0], list[1]) == Failure {
		return Failure
	}
	return toneOf(list[:min(len(list), 1)])
}

// PhaseTone is ToneOf for the value of a field such as phase or state, where
// colours have a meaning and any other "-ing" is work under way.
func PhaseTone(text string) Tone {
	list := Split(text)
	// These mean something else inside a longer state, as in ScalingDown.
	switch strings.Join(list, " ") {
	case "down", "out of service", "terminated abnormally", "link down", "cluster down", "service down", "node down", "no data", "not healthy":
		return Failure
	case "off", "stop", "halt", "hold", "held", "sleep", "disable", "scaled down", "power off":
		return Paused
	case "no":
		return Unready
	case "on", "yes", "run", "enable", "finish", "at latest known", "no changes", "no change", "unchanged", "no error", "no errors", "no drift":
		return Good
	}
	tone := toneOf(list)
	for i, word := range list {
		own := phaseWord(word)
		if slices.ContainsFunc(list[max(i-2, 0):i], isNegation) {
			own = negate(word, own)
		}
		if own != Busy || !endsWork(list) {
			tone = max(tone, own)
		}
	}
	switch {
	case tone != Neutral:
	case len(list) == 1 && joinedTone(list[0]) != Neutral:
		return joinedTone(list[0])
	case slices.ContainsFunc(list, namesWork) && !slices.ContainsFunc(list, isNegation) && !slices.Contains(list, "none"):
		return Busy
	}
	return tone
}

func toneOf(list []string) Tone {
	// "Not all" reaches further for a good word, as in NotAllOfThePodsReady.
	const reach, reachForGood = 3, 6
	tone := Neutral
	sinceNegation := reachForGood + 1
	for i, word := range list {
		own := wordTone(word)
		if i > 0 {
			own = max(own, pairTone(list[i-1], word))
		}
		if word == "insufficient" && slices.ContainsFunc(list[i+1:], isAboutReplicas) || word == "mismatch" && i > 0 && list[i-1] == "replicas" {
			own = Unready // InsufficientReadyPods is a rollout; InsufficientMemory is not.
		}
		if sinceNegation++; isNegation(word) {
			tone, sinceNegation = max(tone, own), 0
			continue
		}
		if word == "found" && sinceNegation <= reach && isUnwanted(list[i-1]) {
			continue // NoErrorsFound, unlike NoSecretFound.
		}
		if sinceNegation <= reach || sinceNegation <= reachForGood && own == Good && list[i-sinceNegation+1] == "all" {
			if own = negate(word, own); own == Failure && slices.Contains(list, "yet") {
				own = Unready
			}
		}
		tone = max(tone, own)
	}
	if tone == Busy && endsWork(list) {
		return Good
	}
	return tone
}

// endsWork reports whether a phrase says that work is over, as ProvisioningSucceeded does.
// WaitingForJobDone does not, nor PrepareDone, which has more work to come.
func endsWork(list []string) bool {
	return isEnd(list[len(list)-1]) && !slices.ContainsFunc(list, isNegation) && !slices.ContainsFunc(list, isWait) &&
		!hasAny(list, "for", "until", "to", "init", "initial", "initialize", "initializing", "initialization", "prepare", "preparing",
			"scheduling", "validating", "checking", "planning")
}

func isNegation(word string) bool {
	return isOneOf(word, "not", "no", "non", "without", "t") // As in doesn't.
}

func negate(word string, tone Tone) Tone {
	switch word {
	case "found", "exist", "exists", "allowed", "permitted", "supported", "valid", "compliant", "authorized", "accepted", "matching",
		"such", "match", "matched", "reachable", "compatible", "recognized", "possible", "responding", "met", "writable", "readable", "permissible",
		"existing", "set", "unique", "existed", "resolvable", "schedulable", "owned", "suitable", "eligible", "feasible", "licensed", "trusted",
		"authenticated", "accessible", "usable", "implemented":
		return Failure
	case "yet", "assigned", "finished", "started", "scheduled", "reached", "approved", "registered":
		return Unready
	case "enabled":
		return Paused
	}
	if tone == Good {
		return Unready
	}
	return Neutral // NoErrors, NotPaused
}

// isUnwanted reports whether a word names something that it is good not to find.
func isUnwanted(word string) bool {
	return wordTone(word) == Failure || isOneOf(word, "issue", "issues", "warnings", "drift", "changes", "updates")
}
