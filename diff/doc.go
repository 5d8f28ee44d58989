// Package diff predicts what deploying a manifest would do to a live Kubernetes
// object, and whether that would be refused, with no cluster.
//
// [Compare] takes one pair. A [Differ] adds [Options], and with
// [Differ.CompareAll] takes a whole application.
//
// Inputs are never modified, output is deterministic, and nothing panics.
// What is meant for a server holds real values: the patches, [Result.Predicted],
// [Result.Manifest] and [Differ.Apply]. Everything else, errors included, keeps
// a Secret's values out.
//
// This package decides; package report formats.
package diff
