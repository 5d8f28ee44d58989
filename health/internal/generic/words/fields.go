package words

import (
	"slices"
	"strings"
)

// IsNotAboutNow reports whether a word in a field's name marks history, desired state or
// another object's state.
func IsNotAboutNow(word string) bool {
	switch word {
	case "history", "histories", "previous", "prev", "past", "old", "recent", "events", "log", "logs", "transitions", "timestamps", "times", "attempts",
		"requested", "next", "spec", "template", "metadata", "labels", "annotations", "config", "configuration", "settings", "provider",
		"inventory", "related", "deprecated", "interfaces", "hardware", "updates", "recommendation", "recommendations":
		return true
	}
	return false
}

// IsAboutLastRun reports whether a field that starts with word records the latest of many runs.
func IsAboutLastRun(word string) bool { return word == "last" || word == "latest" }

// IsRecurring reports whether a word in a kind's name says that it runs again and again.
func IsRecurring(word string) bool {
	switch word {
	case "cron", "scheduled", "recurring", "scaled", "periodic":
		return true
	}
	return false
}

// IsFinished reports whether a good state says that work has ended.
func IsFinished(state string) bool {
	return slices.ContainsFunc(Split(state), func(word string) bool {
		return word == "succeeded" || word == "successful" || word == "complete" || word == "completed" || word == "done" || word == "finished"
	})
}

// IsUnfinished reports whether a state, such as Running, means that a task is not done.
func IsUnfinished(state string) bool {
	switch strings.ToLower(state) {
	case "running", "started", "active", "accepted", "initialized", "created", "admitted", "approved", "working", "validated", "configured", "deployed":
		return true
	}
	return false
}

// IsAnswered reports whether a kind whose name ends in word is one that a controller reports on.
func IsAnswered(word string) bool {
	switch word {
	case "backup", "restore", "migration", "rollout", "cluster", "installation", "install", "instance", "claim":
		return true
	}
	return false
}

// IsDefinition reports whether a kind whose name ends in word only describes other objects.
func IsDefinition(word string) bool {
	switch word {
	case "template", "class", "config", "configuration", "profile", "policy", "definition", "defaults", "preset", "revision", "parameters", "settings":
		return true
	}
	return false
}

// AsksForPause reports whether an annotation stops the object's controller.
func AsksForPause(annotation, value string) bool {
	switch annotation[strings.LastIndexByte(annotation, '/')+1:] {
	case "paused", "pause", "suspend", "suspended", "pause-reconciliation", "reconciliation-paused", "reconcile-paused", "hibernate", "hibernation":
		return value == "true" || value == "on"
	}
	return false
}

// TurnsOffController reports whether an annotation tells some controller to leave the object alone.
func TurnsOffController(annotation, value string) bool {
	return (value == "disabled" || value == "paused") && strings.HasPrefix(annotation[strings.LastIndexByte(annotation, '/')+1:], "reconcil")
}

// IsTruth reports whether text is a condition's status.
func IsTruth(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || strings.EqualFold(text, "unknown")
}

// NamesError reports whether a field of this name holds an error's text.
func NamesError(name []string) bool {
	for i, word := range name {
		if word != "error" && word != "errors" && word != "err" && word != "failure" && word != "failures" {
			continue
		}
		switch strings.Join(name[i+1:], " ") {
		case "", "message", "messages", "msg", "reason", "description", "details", "text", "info":
			return true
		case "status":
			return word == "error"
		}
	}
	return false
}

// IsNoError reports whether an error's text only says that there is none.
func IsNoError(text string) bool {
	switch strings.Join(Split(text), " ") {
	case "", "none", "nil", "null", "false", "ok", "n a", "no error", "no errors", "success":
		return true
	}
	return false
}

// Flag is what a boolean field says when it is true.
type Flag int

// The flags.
const (
	NoFlag      Flag = iota
	ReadyFlag        // ready: false means not yet
	SoundFlag        // healthy: false means broken
	OutcomeFlag      // success: false means broken, once the work has ended
	StepFlag         // provisioned: one step is done
	FailureFlag      // failed
	PauseFlag        // paused
	WorkFlag         // updating, upgradeInProgress
)

// FlagOf classifies a boolean field by its name.
func FlagOf(name []string) Flag {
	switch strings.TrimSpace(strings.TrimPrefix(strings.Join(name, " "), "is")) {
	case "ready", "ready to use", "available", "readyz":
		return ReadyFlag
	case "healthy", "valid", "healthz", "livez":
		return SoundFlag
	case "success", "successful", "succeeded", "pass", "passed":
		return OutcomeFlag
	case "synced", "reconciled", "applied", "provisioned", "deployed", "installed", "complete", "completed", "done", "connected", "bound", "established",
		"finished", "finish", "configured", "accepted", "registered", "up to date", "in sync":
		return StepFlag
	case "failed", "error", "degraded", "has errors":
		return FailureFlag
	case "paused", "suspended", "hibernated", "stopped":
		return PauseFlag
	}
	if len(name) > 1 && name[len(name)-1] == "failed" && !IsAboutLastRun(name[0]) {
		return FailureFlag
	}
	if last := name[len(name)-1]; wordTone(last) == Busy && (len(name) == 1 || last == "progress") && last != "wait" && last != "init" && last != "retry" {
		return WorkFlag
	}
	if last := name[len(name)-1]; len(name) > 1 && (last == "ready" || last == "healthy") && !slices.ContainsFunc(name, isNegation) {
		return StepFlag
	}
	return NoFlag
}

// IsAboutDeletion reports whether a text speaks of deleting something.
func IsAboutDeletion(text string) bool {
	return slices.ContainsFunc(Split(text), func(word string) bool {
		return slices.ContainsFunc([]string{"delet", "finaliz", "terminating", "uninstall", "cleanup", "deprovision", "destroy", "prun"},
			func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

// NamesSeenGeneration reports whether a field of this name holds a generation of the object
// itself that its controller has acted on, unlike templateGeneration.
func NamesSeenGeneration(name []string) bool {
	return len(name) > 1 && slices.Contains(name, "generation") && !slices.ContainsFunc(name, func(word string) bool {
		switch word {
		case "generation", "last", "latest", "spec", "observed", "reconciled", "applied", "synced", "processed", "evaluated", "handled", "successful", "successfully":
			return false
		}
		return true
	})
}

// ListTone tells what it means to be in a list of this name, such as readyNodes or failed.
func ListTone(name []string) Tone {
	if len(name) > 1 && name[0] == "not" {
		return negate(name[1], wordTone(name[1]))
	}
	if len(name) > 2 {
		return Neutral
	}
	switch name[0] {
	case "ready", "healthy", "unready", "unavailable", "pending", "failed", "unhealthy", "degraded":
		return wordTone(name[0])
	}
	return Neutral
}
