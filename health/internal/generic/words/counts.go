package words

import (
	"slices"
	"strings"
)

// Counted is the state of the things that a counter counts.
type Counted int

// What is counted.
const (
	Uncounted Counted = iota // nothing that tells of health
	Total                    // replicas, totalPods
	Desired                  // desiredReplicas, expectedNodes
	Ready                    // readyPods, numberAvailable
	Working                  // runningPods, syncedReplicas: like Ready, but fewer may be normal
	Updated                  // updatedReplicas
	NotReady                 // unavailableReplicas
	Active                   // active, trialsRunning: pieces of work under way
	Finished                 // succeeded, completedReleases
	Broken                   // failed, degradedMachineCount
)

// AnyNoun is the noun of a counter that names none, such as numberReady.
const AnyNoun = "one"

// Count is what the name of a counter says.
type Count struct {
	Of Counted
	// Noun is in the singular, as in "worker replica".
	Noun string
	// IsWorker says that the noun is one word for something that runs.
	IsWorker bool
	// Label reads after a number, as in "replicas ready".
	Label string
}

// CountOf classifies a field that holds a whole number.
func CountOf(name []string) Count {
	of, adjective, nouns := Total, "", make([]string, 0, 2)
	for _, word := range name {
		if word == "up" && !slices.Contains(name, "date") {
			word = "running"
		}
		switch word {
		case "number", "num", "count", "of", "scheduled", "total", "matched", "size", "to", "date":
		case "current":
			if len(name) > 1 && name[1] != "healthy" && name[1] != "ready" && name[len(name)-1] != "realized" {
				return Count{} // In a StatefulSet it counts the old revision.
			}
		case "desired", "expected", "expect", "wanted", "target":
			of, adjective = Desired, word
		case "ready", "available", "healthy":
			if of == Total {
				of, adjective = Ready, word
			}
		case "synced", "running", "online", "connected", "realized", "active":
			if of == Total {
				of, adjective = Working, word
			}
		case "updated", "up":
			if of != Desired {
				of, adjective = Updated, "updated"
			}
		case "unavailable", "unready", "unhealthy", "not", "errant":
			of, adjective = NotReady, "unavailable"
		case "succeeded", "success", "successful", "completed", "finished", "reconciled", "applied", "synchronized":
			if of == Total {
				of, adjective = Finished, word
			}
		case "failed", "degraded", "broken", "errored":
			of, adjective = Broken, word
		case "generation", "last", "max", "min", "limit", "time", "at", "revision", "index", "seconds":
			return Count{}
		default:
			nouns = append(nouns, strings.TrimSuffix(word, "s"))
		}
	}
	// A task's "running" and "active" count its steps.
	if of == Working && (len(name) == 1 || len(nouns) > 0 && !isWorker(nouns[len(nouns)-1])) {
		if of = Finished; adjective == "running" || adjective == "active" {
			of = Active
		}
	}
	if len(nouns) == 0 {
		if of == Total && name[0] != "total" && name[0] != "size" {
			return Count{}
		}
		return Count{Of: of, Noun: AnyNoun, IsWorker: true, Label: adjective}
	}
	// Addresses and bytes are "available" too, and then fewer is no fault.
	runs := isWorker(nouns[len(nouns)-1])
	if !runs && adjective != "ready" && adjective != "healthy" && of != Total && of != Desired && of < Active {
		return Count{}
	}
	noun := strings.Join(nouns, " ")
	return Count{Of: of, Noun: noun, IsWorker: runs && len(nouns) == 1, Label: noun + "s " + adjective}
}

func isWorker(noun string) bool {
	return isOneOf(noun, "replica", "pod", "node", "instance", "member", "machine", "worker", "broker", "server", "agent")
}

// CountsWorkers reports whether a word in a ratio's name means that it counts ready replicas.
func CountsWorkers(word string) bool {
	return isAboutReplicas(word) || strings.HasSuffix(word, "s") && isWorker(word[:len(word)-1])
}

func isAboutReplicas(word string) bool {
	return isOneOf(word, "ready", "healthy", "replicas", "available")
}
