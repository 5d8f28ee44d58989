// Package diff predicts what deploying a manifest would do to a live Kubernetes
// object, and whether that would be refused, with no cluster.
//
//	result, err := diff.Compare(fromYAML(desiredWeb), fromYAML(liveWeb))
//	fmt.Println(result.Key, result.Status)
//	for _, change := range result.Changes {
//		fmt.Println(change.Path, change.From, "->", change.To)
//	}
//
// [Compare] takes one pair. A [Differ] adds [Options], and with
// [Differ.CompareAll] takes a whole application. A controller asks
// [Differ.NextWrite] what to send, and a linter [Differ.Validate] or [Result.Containers].
//
// Inputs are never modified, output is deterministic, and nothing panics.
// What is meant for a server holds real values: the patches, [Result.Predicted],
// [Result.Manifest], a [Write] and [Differ.Apply]. Everything else, errors included, keeps
// a Secret's values out.
//
// This package decides; package report formats.
package diff
