package words

import (
	"slices"
	"strings"
)

// Role is what it means for a condition of some type to be true.
type Role int

// The roles.
const (
	Unrelated  Role = iota // LiveMigratable: nothing is known about it
	Summary                // Ready: the whole object works
	NotSummary             // NotReady: a negated Summary
	Required               // Synced: the object does not work without it
	Completion             // Complete: the work has ended, well or badly
	Done                   // Rendered: by its grammar, something that should be done
	Part                   // CertificateReady: one part works
	Step                   // Initialized: an early step is done
	Running                // Running: a service works, and a task is not done
	Activity               // Active: busy or idle, and either may be fine
	Work                   // Reconciling: a change is under way
	Setup                  // Provisioning: Work that comes before the object is first ready
	Shortfall              // PodsNotReady, OutOfSync: a negated Part
	Pause                  // Paused
	Trouble                // Degraded, InvalidSpec
)

// IsGoal reports whether a condition is no cause for concern when it is true.
func (r Role) IsGoal() bool { return r < Work && r != NotSummary }

// RoleOf classifies a condition's type. A prefix such as "example.com/" is ignored.
func RoleOf(conditionType string) Role {
	return roleOf(Split(conditionType[strings.LastIndexAny(conditionType, "/.")+1:]))
}

func roleOf(list []string) Role {
	if len(list) == 0 {
		return Unrelated
	}
	switch strings.Join(list, " ") {
	case "ready", "available", "healthy", "succeeded", "successful", "success", "succeed", "ok", "operational":
		return Summary
	case "not healthy":
		return Trouble
	case "not ready", "unready", "unavailable":
		return NotSummary
	case "synced", "reconciled", "accepted", "admitted", "programmed", "valid", "resolved refs", "installed",
		"reconcile success", "reconcile succeeded", "reconcile successful", "reconcile complete", "reconcile completed", "reconciliation succeeded",
		"reconciliation successful", "deployed", "applied", "validated", "synchronized", "provisioned", "established", "connected":
		return Required
	case "complete", "completed", "finished":
		return Completion
	case "running":
		return Running
	case "rolling update", "rollout":
		return Work
	case "creating", "initializing", "provisioning", "installing", "pending", "starting", "deploying":
		return Setup
	case "update available", "upgrade available", "updates available", "new version available", "load balancing", "auto scaling":
		return Unrelated
	case "paused", "suspended", "stopped", "hibernated", "hibernating", "halted", "reconciliation paused", "reconcile paused":
		return Pause
	}
	if isNegation(list[0]) && roleOf(list[1:]) == Trouble {
		return Part // NoDiskPressure
	}
	if role := roleByEnding(list); role != Unrelated && !negatesLast(list) {
		return role
	}
	switch whole, last := toneOf(list), list[len(list)-1]; {
	case whole <= Good && namesHardship(list):
		return Trouble
	case whole == Good || wordTone(last) == Good && !negatesLast(list) && list[0] != "insufficient":
		return Part
	case whole == Failure:
		return Trouble
	case whole == Unready && list[0] != "no", whole != Paused && len(list) > 1 && list[len(list)-2] == "not" && (isGoalWord(last) || phaseWord(last) == Good):
		return Shortfall
	case whole == Busy && (wordTone(last) == Busy || last == "up" || last == "down" || last == "out" || wordTone(list[0]) == Busy && !strings.HasSuffix(last, "ed")):
		return Work
	case whole == Neutral && isGoalWord(last) && !slices.ContainsFunc(list, isNegation):
		return Done
	}
	return Unrelated
}

// roleByEnding knows the last words that decide a role, whatever comes before them.
func roleByEnding(list []string) Role {
	switch rest := list[:len(list)-1]; list[len(rest)] {
	case "initialized", "created", "scheduled", "launched", "registered", "started", "approved":
		return Step
	case "active", "enabled", "running", "idle":
		return Activity
	case "health", "readiness", "free":
		return Part
	case "pressure":
		return Trouble
	case "exists":
		if toneOf(rest) == Failure || slices.Contains(rest, "already") {
			return Trouble
		}
	case "progress":
		if len(rest) > 0 && rest[len(rest)-1] == "in" {
			return Work // Whatever the work is on, as in OfflineUpgradeInProgress.
		}
	case "paused", "suspended", "hibernated":
		if !slices.ContainsFunc(rest, isExtra) {
			return Pause
		}
	case "required", "needed":
		if hasAny(rest, "manual", "intervention", "action") {
			return Trouble
		}
	}
	return Unrelated
}

// namesHardship knows the words that mean trouble in a condition's type, and too little in prose.
func namesHardship(list []string) bool {
	switch list[len(list)-1] {
	case "full", "down", "hung", "starved", "saturated", "compromised", "congested", "banned", "partitioned", "flapping", "alarm", "oom":
		return !slices.ContainsFunc(list, func(word string) bool {
			return isNegation(word) || isOneOf(word, "scale", "scaled", "backup")
		})
	}
	return len(list) > 2 && list[0] == "out" && list[1] == "of"
}

// isGoalWord reports whether a word is, by its grammar, something that should be done.
func isGoalWord(word string) bool {
	switch word {
	case "found", "built", "set", "written", "sent", "met", "taken", "chosen", "present", "compatible", "sufficient":
		return true
	}
	return strings.HasSuffix(word, "ed") && wordTone(word) <= Good && !isNotice(word)
}

// isNotice reports whether a past participle tells of something that happened, and is no goal.
func isNotice(word string) bool {
	return isOneOf(word, "deprecated", "detected", "limited", "drifted", "deleted", "terminated", "truncated", "throttled", "tainted", "changed", "modified", "skipped",
		"ignored", "locked", "fenced", "cordoned", "drained", "required", "needed", "requested", "restarted", "reached", "triggered", "interrupted",
		"disrupted", "removed", "pruned", "restricted", "delayed", "deferred", "superseded", "overloaded", "exposed", "unused", "used", "allowed",
		"supported", "recommended", "quarantined", "isolated", "dropped", "occurred", "encountered", "raised", "closed", "archived", "retired", "recovered",
		"detached", "deprovisioned", "expected", "elapsed", "trimmed", "demoted", "marked", "discarded", "dismissed", "displaced", "discouraged", "discontinued", "disassociated") ||
		strings.HasPrefix(word, "un") || strings.HasPrefix(word, "mis")
}

// IsNoun reports whether a condition's type only names a thing, as GatewayStatus does, and claims nothing
// that could harmlessly be false, as LiveMigratable and UpgradeAllowed do.
func IsNoun(conditionType string) bool {
	list := Split(conditionType)
	return len(list) > 0 && !slices.ContainsFunc(list, func(word string) bool {
		return strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "able") || strings.HasSuffix(word, "ible") || wordTone(word) != Neutral || phaseWord(word) > Good
	})
}

// IsAboutExtra reports whether a condition's type is about something that an object works without.
func IsAboutExtra(conditionType string) bool {
	return slices.ContainsFunc(Split(conditionType), isExtra)
}

func isExtra(word string) bool {
	return isOneOf(word, "backup", "backups", "snapshot", "metrics", "monitoring", "monitor", "telemetry", "dashboard", "alerts", "optional", "test", "last", "latest")
}

func negatesLast(list []string) bool {
	end := list[max(len(list)-4, 0):]
	return slices.ContainsFunc(end, isNegation) || hasAny(end, "partially", "cannot", "unable")
}

// SaysReady reports whether a condition's type says that something is up, and not only set up.
func SaysReady(conditionType string) bool {
	return hasAny(Split(conditionType), "ready", "available", "healthy")
}

// CreatesPassiveThing reports whether a condition's type says that something was created or
// registered that needs no time to start, as in SecretCreated.
func CreatesPassiveThing(conditionType string) bool {
	list := Split(conditionType)
	return len(list) > 0 && (list[len(list)-1] == "created" || list[len(list)-1] == "registered") && !slices.ContainsFunc(list, takesTime)
}

// IsAboutValidity reports whether a condition's type gives a judgement, as SpecValid and NoDiskPressure do,
// so that waiting does not mend a false one.
func IsAboutValidity(conditionType string) bool {
	list := Split(conditionType[strings.LastIndexByte(conditionType, '/')+1:])
	return len(list) > 0 && (list[0] == "no" || list[len(list)-1] == "valid" ||
		len(list) == 1 && isOneOf(list[0], "healthy", "accepted", "admitted", "succeeded"))
}
