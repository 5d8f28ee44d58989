package words

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
)

// IsNotAboutNow reports whether a field's name marks history, desired state or another object's state.
// Some words do so only at the end: config is a copy of the spec, and configStatus is a state.
func IsNotAboutNow(name []string) bool {
	return isOneOf(name[len(name)-1], "events", "log", "logs", "spec", "template", "metadata", "labels", "annotations", "config", "configuration", "settings", "provider", "inventory",
		"interfaces", "hardware", "upgrades", "versions") ||
		hasAny(name, "history", "histories", "previous", "prev", "past", "old", "recent", "transitions", "timestamps", "times", "attempts", "requested", "next",
			"related", "deprecated", "updates", "recommendation", "recommendations")
}

// OfField returns the words of a field's name, but for an ending that adds nothing, as in stateName.
func OfField(name string) []string {
	list := Split(name)
	if n := len(list); n > 1 && NamesState(list[n-2]) && isOneOf(list[n-1], "name", "text", "string", "value") {
		return list[:n-1]
	}
	if len(list) == 0 {
		return []string{""} // A map's parts may be numbered.
	}
	return list
}

// IsAboutLastRun reports whether a field that starts with word records the latest of many runs.
func IsAboutLastRun(word string) bool { return word == "last" || word == "latest" }

// IsFinished reports whether a good state says that work has ended.
func IsFinished(state string) bool { return slices.ContainsFunc(Split(state), isEnd) }

// IsUnfinished reports whether a state, such as Running or JobAccepted, means that a task is not done.
func IsUnfinished(state string) bool {
	state = strings.ToLower(state)
	return state == "created" || slices.ContainsFunc([]string{
		"allocated", "assigned", "running", "started", "active", "accepted", "initialized", "admitted", "approved", "working", "validated", "configured",
		"deployed", "jobcreated", "podcreated",
	}, func(end string) bool { return strings.HasSuffix(state, end) })
}

// AsksForPause reports whether an annotation stops the object's controller.
func AsksForPause(annotation, value string) bool {
	return isOneOf(value, "true", "on") && isOneOf(annotation[strings.LastIndexByte(annotation, '/')+1:],
		"paused", "pause", "suspend", "suspended", "pause-reconciliation", "reconciliation-paused", "reconcile-paused", "hibernate", "hibernation")
}

// TurnsOffController reports whether an annotation tells some controller to leave the object alone.
func TurnsOffController(annotation, value string) bool {
	return (value == "disabled" || value == "paused") && strings.HasPrefix(annotation[strings.LastIndexByte(annotation, '/')+1:], "reconcil")
}

// NamesError reports whether a field of this name holds an error's text.
func NamesError(name []string) bool {
	for i, word := range name {
		if !isOneOf(word, "error", "errors", "err", "failure", "failures", "errormsg", "errmsg") && (!isOneOf(word, "failed", "fail") || i == len(name)-1) {
			continue
		}
		switch strings.Join(name[i+1:], " ") {
		case "", "message", "messages", "msg", "reason", "description", "details", "text", "info", "summary", "detail", "string", "cause", "code":
			return true
		case "status":
			return word == "error"
		}
	}
	return false
}

// IsNoError reports whether an error's text only says that there is none.
func IsNoError(text string) bool {
	return isOneOf(strings.Join(Split(text), " "), "", "none", "nil", "null", "false", "ok", "n a", "no error", "no errors", "success")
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
	case "ready", "ready to use", "available", "readyz", "operational", "online", "able to scale", "status":
		return ReadyFlag
	case "healthy", "valid", "healthz", "livez", "ok", "health", "reachable", "compliant", "spec valid", "config valid":
		return SoundFlag
	case "success", "successful", "succeeded", "pass", "passed", "all checks passed", "checks passed", "validation passed":
		return OutcomeFlag
	case "synced", "reconciled", "applied", "provisioned", "deployed", "installed", "complete", "completed", "done", "connected", "bound", "established",
		"finished", "finish", "configured", "accepted", "registered", "up to date", "in sync", "enforced", "programmed", "realized":
		return StepFlag
	case "failed", "error", "degraded", "has errors", "has error", "errored", "invalid", "unhealthy", "stalled":
		return FailureFlag
	case "paused", "suspended", "hibernated", "stopped", "reconciliation paused", "reconciliation suspended":
		return PauseFlag
	case "rolling update":
		return WorkFlag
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
		return !isOneOf(word, "generation", "last", "latest", "spec", "observed", "reconciled", "applied", "synced", "processed", "evaluated", "handled", "successful", "successfully")
	})
}

// ListTone tells what it means to be in a list of this name, such as readyNodes or failed.
func ListTone(name []string) Tone {
	if len(name) > 1 && name[0] == "in" && name[1] == "progress" {
		return Busy
	}
	if len(name) > 1 && name[0] == "not" {
		return negate(name[1], wordTone(name[1]))
	}
	if len(name) > 2 {
		return Neutral
	}
	switch name[0] {
	case "ready", "healthy", "unready", "unavailable", "pending", "failed", "unhealthy", "degraded", "unreachable", "failing", "invalid", "broken", "problems", "errored", "rejected":
		return wordTone(name[0])
	}
	return Neutral
}

// NamesState reports whether a field whose name ends in word holds a state.
func NamesState(word string) bool {
	return isOneOf(word, "phase", "state", "status", "health", "result", "outcome", "verdict", "conclusion", "compliant", "progress", "stage", "healthiness", "readiness", "condition")
}

// NamesWholeState reports whether a field holds the state of the whole, unlike syncStatus.
func NamesWholeState(name []string) bool {
	return isOneOf(strings.Join(name, " "), "phase", "state", "status", "health", "health status", "health state", "current state", "current status", "current phase",
		"overall status", "overall state", "overall health", "cluster status", "cluster state", "lifecycle state", "lifecycle phase", "update status",
		"printable status", "display status")
}

// IsAboutSetting reports whether a word in a field's name marks a name or a choice, which may sound like a state.
func IsAboutSetting(word string) bool {
	return isOneOf(word, "name", "namespace", "kind", "type", "id", "ref", "mode", "policy", "action", "strategy", "operation", "level", "severity", "role", "class", "tier",
		"version", "revision", "tag", "branch", "channel", "image", "key", "username", "owner", "path", "selector", "label", "on", "enable", "enabled",
		"disable", "disabled", "allow", "ignore", "skip", "auto", "use", "default", "observed", "supported", "effect", "method", "description", "title")
}

// StateIn returns the tone of a text that is nothing but a state, whatever field holds it. It is
// stricter than PhaseTone, since most texts are names.
func StateIn(text string) Tone {
	list := Split(text)
	if len(list) == 0 || len(list) > 3 || strings.ContainsAny(text, "-./:0123456789") || IsAboutSetting(list[len(list)-1]) {
		return Neutral
	}
	if tone := toneOf(list); tone != Neutral || phaseWord(list[len(list)-1]) == Neutral || !strings.HasSuffix(list[len(list)-1], "ed") {
		return tone
	}
	return PhaseTone(text)
}

// ListedState returns the tone of a text in a map that is named for states.
func ListedState(text string) Tone {
	if fields.IsTruth(text) || strings.Contains(text, " ") {
		return Neutral
	}
	return PhaseTone(text)
}

// Moment is what happened at the time that a field records.
type Moment int

// The moments.
const (
	NoMoment  Moment = iota
	Scheduled        // lastScheduleTime
	Started          // startedAt
	Ended            // completionTime: well or badly
	Worked           // lastSuccessfulTime, lastSynced
	Failed           // lastFailureTime
)

// MomentOf classifies a field that holds a time.
func MomentOf(name []string) Moment {
	moment := NoMoment
	for _, word := range name {
		switch word {
		case "attempt", "attempted", "transition", "probe", "handled", "until", "expected", "estimated":
			return NoMoment
		case "start", "started":
			return Started
		case "schedule", "scheduled":
			moment = max(moment, Scheduled)
		case "completion", "completed", "complete", "finish", "finished", "end", "ended", "stop":
			moment = max(moment, Ended)
		case "success", "successful", "successfully", "succeeded", "sync", "synced", "resync", "synchronized", "applied", "ready", "deployed", "provisioned":
			moment = max(moment, Worked)
		case "failure", "failed", "error":
			moment = Failed
		}
	}
	return moment
}

// PauseFlags are the fields of a spec that stop an object or its controller when they are true.
var PauseFlags = [...]string{
	"suspend", "suspended", "paused", "pause", "stopped", "shutdown", "hibernate", "hibernated", "halted", "stop", "offline", "unmanaged",
	"shutdownCluster", "pauseReconciliation", "reconciliationPaused", "pauseReconcile", "suspendReconciliation", "isPaused", "isStopped", "isSuspended",
}

// NamesResult reports whether a field holds how finished work came out.
func NamesResult(name string) bool {
	return isOneOf(name, "verdict", "result", "outcome", "conclusion")
}

// IsFailureCode reports whether a number in a field of this name is an exit code or an HTTP status that means failure.
func IsFailureCode(name string, n int64) bool {
	return name == "exitCode" && n != 0 || (name == "code" || name == "statusCode") && n >= 400 && n < 600
}
