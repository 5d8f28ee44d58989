package outline

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/display"
)

// isDeployer reports whether a manager goes without saying, since the deployer
// overwrites its own value. That is not so of kubectl, which anyone may have run.
func isDeployer(manager string, of *diff.Result) bool {
	tool := deployer.Named(string(of.Deployer))
	return tool != nil && of.Deployer != diff.Kubectl && tool.WritesAs(manager)
}

// managerNote says who set the value that a change would overwrite.
func managerNote(c diff.Change) display.Span {
	managers := strings.Split(c.Manager, ", ")
	switch {
	case slices.ContainsFunc(managers, func(name string) bool { return ownership.Entry{Manager: name}.IsHandEdit() }):
		return display.Yellow.Span("(last set by hand: " + c.Manager + ")")
	// The HorizontalPodAutoscaler's controller writes under its program's name.
	case c.Path.Pointer() == "/spec/replicas" && slices.Contains(managers, "kube-controller-manager"):
		return display.Cyan.Span("(last set by an autoscaler: " + c.Manager + ")")
	}
	return display.Faint.Span("(last set by " + c.Manager + ")")
}

// soleManager returns the manager of several changes if they have one, and it calls for no attention.
func soleManager(changes []change) string {
	isOdd := func(c change) bool {
		return c.Manager != changes[0].Manager || managerNote(c.Change).Style != display.Faint
	}
	if len(changes) < 2 || slices.ContainsFunc(changes, isOdd) {
		return ""
	}
	return changes[0].Manager
}
