package words

import "strings"

// wordTone reads a word that is not listed by its prefix: Unverified is not verified, and Resyncing is syncing.
func wordTone(word string) Tone {
	if tone := listedTone(word); tone != Neutral {
		return tone
	}
	for _, prefix := range [...]string{"un", "non", "not"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && listedTone(rest) == Good {
			return negate(rest, Good)
		}
	}
	for _, prefix := range [...]string{"re", "de", "un", "up", "down"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && listedTone(rest) == Busy {
			return Busy
		}
	}
	return Neutral
}

//nolint:misspell // Operators misspell their states.
func listedTone(word string) Tone {
	switch word {
	case "fail", "fails", "failed", "failing", "failure", "failures", "err", "error", "errors", "errored", "erroneous", "exception", "fatal", "panic", "fault",
		"faulted", "faulty", "broken", "corrupt", "corrupted", "critical", "invalid", "malformed", "misconfigured", "misconfiguration", "bad", "unsupported",
		"incompatible", "mismatch", "degraded", "unhealthy", "unstable", "stalled", "stuck", "terminal", "unrecoverable", "irrecoverable", "irreconcilable",
		"unsuccessful", "denied", "rejected", "refused", "forbidden", "unauthorized", "unauthenticated", "revoked", "expired", "timeout", "timedout",
		"exceeded", "exhausted", "insufficient", "unschedulable", "evicted", "crash", "crashed", "crashing", "crashloop", "backoff", "aborted", "canceled",
		"cancelled", "lost", "missing", "notfound", "orphan", "orphaned", "dangling", "disconnected", "offline", "conflict", "conflicted", "conflicting",
		"unable", "cannot", "blocked", "violation", "violations", "violated", "killed", "abnormal", "impaired", "inaccessible", "unusable", "unresolved",
		"unresolvable", "unsatisfiable", "infeasible", "illegal", "incorrect", "inconsistent", "unrecognized", "abandoned", "rejection", "inadmissible",
		"unfulfilled", "oomkilled", "unresponsive", "errant", "declined", "disallowed", "prohibited", "damaged", "deadlock", "deadlocked", "diverged",
		"inoperable", "unworkable", "overloaded", "mismatched", "conflicts", "duplicate", "duplicated", "ambiguous", "wrong", "unexpected", "unmet",
		"unsatisfied", "untrusted", "exceeds", "timeouted", "faults", "problem", "problems", "outage", "malfunction", "nonexistent", "unparsable",
		"unprocessable", "vulnerabilities", "exceed", "exceeding", "cant", "abort", "crashes", "crashloopbackoff", "errs", "panicked", "servfail", "nxdomain",
		"unacceptable", "incompatibility", "unmatched", "unmatch", "inexistent", "oversized", "overlap", "overlapping", "overlaps", "collision", "circular",
		"overflow", "breach", "breached", "unparseable", "unreadable", "unwritable", "undefined", "unlicensed", "unimplemented", "ineligible", "misconfig",
		"corruption", "inconsistency", "unrepairable", "unfixable", "disappeared", "vanished", "hung", "wedged", "died", "faulting", "degradation",
		"degrading", "unsuccessfully", "unprocessible", "disapproved", "unschedule", "erroring", "crashlooping", "reject", "deny", "imbalance", "imbalanced",
		"skew", "missmatch", "malfunctioning", "stalling", "panicking", "unauthorised", "unrecognised", "inoperative":
		return Failure
	case "paused", "suspended", "stopped", "hibernated", "disabled", "halted", "hibernating", "sleeping", "asleep", "deactivated", "suspend", "pause",
		"hibernate", "unmanaged", "poweredoff", "hibernation", "parked":
		return Paused
	case "pending", "waiting", "wait", "awaiting", "queued", "progress", "progressing", "inprogress", "processing", "init", "initializing", "initialising",
		"starting", "bootstrapping", "preparing", "launching", "creating", "provisioning", "installing", "deploying", "building", "configuring", "scheduling",
		"issuing", "reconciling", "syncing", "applying", "updating", "upgrading", "modifying", "rolling", "promoting", "propagating", "scaling", "resizing",
		"expanding", "migrating", "balancing", "restoring", "recovering", "remediating", "retrying", "importing", "cloning", "pulling", "unpacking",
		"connecting", "verifying", "validating", "stopping", "pausing", "resuming", "draining", "finalizing", "finalising", "deleting", "terminating",
		"ongoing", "retry", "transitioning", "inspecting", "registering", "attaching", "detaching", "loading", "suspending", "synchronizing", "synchronising",
		"replacing", "decommissioning", "underway", "inqueue", "enqueued", "queueing", "queuing", "requeued", "preempted", "executing", "joining", "copying",
		"transferring", "exporting", "repairing", "rotating", "renewing", "allocating", "activating", "fetching", "planning", "signing", "switching",
		"converging", "stabilizing", "warming", "booting", "adding", "removing", "destroying", "generating", "checking", "await", "waits", "cleaning",
		"evicting", "canceling", "cancelling", "aborting", "snapshotting", "uploading", "downloading", "compiling", "rendering", "submitting", "requesting",
		"adopting", "patching", "resetting", "rebooting", "shutting", "powering", "spawning", "populating", "hydrating", "mounting", "enabling", "disabling",
		"electing", "negotiating", "approving", "relocating", "evacuating", "purging", "rollingupdate", "inflight", "initiating", "initialize", "downgrading", "quiescing",
		"querying", "reserving", "fencing", "leaving", "gathering", "seeding", "sealing", "formatting", "compacting", "discovering":
		return Busy
	case "incomplete", "partial", "partially", "outdated", "outofsync", "unscheduled", "unassigned", "unfinished", "stale", "lagging", "lagged", "behind":
		return Unready
	case "ready", "available", "availability", "healthy", "ok", "running", "active", "online", "operational", "serving", "stable", "normal", "succeeded",
		"success", "successful", "successfully", "complete", "completed", "done", "passed", "synced", "synchronized", "reconciled", "applied", "deployed",
		"installed", "provisioned", "configured", "created", "updated", "initialized", "established", "connected", "bound", "attached", "exists", "issued",
		"provided", "accepted", "admitted", "programmed", "resolved", "solved", "valid", "validated", "verified", "compliant", "enabled", "satisfied",
		"synchronised", "uploaded", "propagated", "enforced", "injected", "loaded", "reachable", "succeed", "uptodate", "insync", "reserved", "fulfilled",
		"advertised", "adopted", "realized", "converged", "ensured", "effective", "functional", "usable", "alive", "successed", "finalized", "suceeded", "succeded",
		"sucess", "sucessful", "succesful", "successfull", "succesfully", "initialised", "accomplished", "healthz", "okay":
		return Good
	}
	return Neutral
}

// phaseWord knows the words that mean something only as a state.
func phaseWord(word string) Tone {
	switch word {
	case "red", "warning", "warn", "dead", "nok", "ko", "interrupted", "warnings", "alarm", "alerting", "severe", "unwell", "sick", "oom", "partitioned",
		"quarantined", "tainted", "overdue":
		return Failure
	case "false", "drifted", "dirty":
		return Unready
	case "inactive", "shutdown", "shutoff", "frozen", "dormant":
		return Paused
	case "yellow", "new", "submitted", "scheduled", "requested", "initial", "amber", "orange", "setup", "prepare", "bootstrap", "initialization", "creation",
		"needs", "requires", "require", "prepared", "staged", "planned", "initiated", "triggered", "dispatched", "deferred", "postponed", "delayed":
		return Busy
	case "green", "idle", "finished", "started", "live", "passing", "listening", "poweredon", "activated", "allocated", "approved", "registered", "published",
		"joined", "present", "consistent", "up", "true", "good", "pass", "processed", "executed", "claimed", "working", "watching", "streaming", "restored",
		"upgraded", "migrated", "promoted", "generated", "managing", "managed", "monitoring", "enforcing", "accepting", "protected", "current", "steady",
		"open", "mounted", "granted", "signed", "delivered", "distributed", "replicated", "imported", "exported", "built", "cached", "discovered",
		"authenticated", "authorized", "licensed", "assigned", "associated", "peered", "linked", "replicating", "scaled", "renewed", "primary", "secondary",
		"leader", "follower", "standby", "enrolled", "formed", "elected", "trusted", "unsealed", "saved", "stored", "sent", "pushed", "implemented",
		"subscribed", "downloaded", "collected", "merged", "released", "compatible", "resolvable", "hydrated", "rendered", "compiled", "inuse", "consumed",
		"bootstrapped", "fine", "nominal", "optimal", "balanced", "aligned", "matched", "found", "exposed", "served", "written", "copied", "cloned",
		"transferred", "archived", "rotated", "refreshed", "recovered", "resumed", "indexed", "scanned", "evaluated", "mirrored", "paired", "onboarded",
		"licenced", "acknowledged", "confirmed", "committed", "added", "patched", "expanded", "resized", "bind", "binded", "mirroring", "protecting",
		"forwarding", "leading", "following", "observing", "ran", "snapshotted", "settled", "schedulable", "placed":
		return Good
	}
	return Neutral
}

// pairTone knows the phrases that mean more than their words.
func pairTone(first, second string) Tone {
	switch first + " " + second {
	case "timed out", "back off", "already exists", "rolled back", "could not", "can not", "couldn t", "can t", "of memory", "limit reached",
		"split brain", "gave up", "no quorum", "too many", "timing out", "time out", "too few", "too large", "too long", "too small", "too old",
		"max retries", "max restarts", "is down", "are down", "no space", "must be", "action required", "intervention required", "needs attention",
		"workflow terminated":
		return Failure
	case "powered off", "shut down", "on hold", "to zero":
		return Paused
	case "in queue", "setting up", "backing up", "to be":
		return Busy
	case "of sync", "of date":
		return Unready
	case "to date", "powered on", "in sync", "in use", "as expected", "rolled out":
		return Good
	}
	if first == "being" {
		return Busy
	}
	switch second {
	case "started", "initiated", "triggered", "requested":
		if isWork(first) {
			return Busy
		}
	case "running": // DeploymentRunning names a thing, and BackupRunning a piece of work.
		if isWork(first) && !isOneOf(first, "deployment", "job", "task", "sync") {
			return Busy
		}
	}
	return Neutral
}

// isWork reports whether a word names a piece of work that ends.
func isWork(word string) bool { return isRun(word) || namesWork(word) && phaseWord(word) != Good }

func isWait(word string) bool {
	return isOneOf(word, "waiting", "wait", "awaiting", "await", "pending")
}

func isEnd(word string) bool {
	return isOneOf(word, "succeeded", "succeed", "successed", "success", "successful", "successfully", "complete", "completed", "done", "finished", "accomplished")
}

// namesWork reports whether a word in a state that is otherwise neutral names something being done:
// any "-ing", or a verb or noun whose "-ing" is known as work, such as Drain and Validation.
func namesWork(word string) bool {
	if strings.HasSuffix(word, "ing") || isOneOf(word, "failover", "switchover", "maintenance") {
		return true
	}
	for _, ending := range [...]string{"", "e", "y", "ion", "ation", "ment", "al"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && wordTone(stem+"ing") == Busy {
			return true
		}
	}
	return strings.HasSuffix(word, "ification")
}

// joinedTone reads words that are run together, as in PODNOTREADY, by the longest known ending.
// A good ending tells nothing, since what comes before it may deny it.
func joinedTone(word string) Tone {
	const shortest = 5
	for i := 2; i <= len(word)-shortest; i++ {
		if tone := wordTone(word[i:]); tone > Good && !strings.HasSuffix(word[:i], "no") && !strings.HasSuffix(word[:i], "not") && word[:i] != "un" {
			return tone
		}
	}
	return Neutral
}
