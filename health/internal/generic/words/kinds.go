package words

import (
	"slices"
	"strings"
)

// Nature is what the name of a kind, or of a part of a status, says about the thing.
type Nature int

// The natures.
const (
	Passive    Nature = iota // User: nothing is known about it
	Definition               // Template: it only describes other objects
	Recurring                // CronJob, BackupSchedule: it runs again and again
	Service                  // Cluster: it takes time to start, and then keeps running
	Task                     // Backup: it runs to completion, so Running means "not done yet"
)

// NatureOf goes by the last word of a name.
func NatureOf(name string) Nature {
	list := Split(name)
	if len(list) > 1 && list[len(list)-1] == "result" {
		list = list[:len(list)-1]
	}
	if len(list) == 0 {
		return Passive
	}
	switch last := list[len(list)-1]; {
	case isDefinition(last):
		return Definition
	case slices.ContainsFunc(list, isRecurring):
		return Recurring
	case strings.HasSuffix(name, "ServiceExport") || strings.HasSuffix(name, "ServiceImport") || strings.HasSuffix(name, "PoolImport"):
		return Passive // It shares something between clusters for as long as it exists.
	case isRun(last) || (last == "request" || last == "session") && len(list) > 1 && isRun(list[len(list)-2]):
		return Task
	case takesTime(last):
		return Service
	}
	return Passive
}

// IsAnswered reports whether a kind is one that a controller reports on.
func IsAnswered(kind string) bool {
	list := Split(kind)
	return len(list) > 0 && isOneOf(list[len(list)-1], "backup", "restore", "migration", "rollout", "cluster", "installation", "install", "instance", "claim")
}

func isDefinition(word string) bool {
	return isOneOf(word, "template", "class", "config", "configuration", "profile", "policy", "definition", "defaults", "preset", "revision", "parameters", "settings")
}

func isRecurring(word string) bool {
	return isOneOf(word, "cron", "schedule", "scheduled", "recurring", "scaled", "periodic")
}

func isRun(word string) bool {
	return isOneOf(word, "job", "run", "task", "workflow", "build", "backup", "restore", "snapshot", "migration", "experiment", "test", "operation", "upgrade", "scan",
		"import", "export", "promotion", "execution", "rollback", "switchover", "transfer", "benchmark", "analysis", "training", "trial", "evaluation",
		"simulation", "conversion", "dump", "upload", "download", "ops", "repair", "cleanup", "migrate", "restoration", "rebalance", "clone", "copy", "move",
		"expansion", "eviction", "evacuation", "capture", "restart", "reboot", "load", "prefetch", "maintenance", "remediation", "verification", "command", "step",
		"invocation", "diagnostic", "diagnosis", "inspection", "gather", "drain", "compaction")
}

// takesTime reports whether a word names something that is not ready as soon as it is created.
func takesTime(word string) bool {
	return isOneOf(word, "deployment", "deployments", "pod", "pods", "set", "sets", "replicas", "cluster", "instance", "instances", "machine", "machines", "vm", "node",
		"nodes", "server", "worker", "workers", "workload", "workloads", "release", "rollout", "application", "app", "installation", "install", "plane",
		"pool", "gateway", "balancer", "volume", "pvc", "claim", "certificate", "request", "resources", "components", "notebook", "workspace", "environment",
		"stack", "service", "services", "agent", "operator", "runner") ||
		isRun(word)
}
