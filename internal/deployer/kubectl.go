package deployer

import (
	"cmp"

	"github.com/livediff/livediff/internal/apiserver/ownership"
)

const (
	kubectlManager = "kubectl"
	// ClientSideManager is kubectl apply's field manager.
	ClientSideManager = "kubectl-client-side-apply"
	// LastAppliedManager holds last-applied once kubectl has moved to server-side apply.
	LastAppliedManager = "kubectl-last-applied"
)

// Kubectl is kubectl apply, client-side or server-side.
var Kubectl = &Tool{
	Name:     "kubectl",
	managers: []string{ClientSideManager, kubectlManager},
	isMarked: hasLastApplied,
	plan:     planKubectl,
	adopts:   adoptsClientSide,
}

func planKubectl(e Evidence, p Plan) Plan {
	if p.Way == 0 {
		if p.Way = ClientSide; e.leftNoRecord() {
			p.Way = ServerSide
		}
	}
	usual := ClientSideManager
	if p.Way == ServerSide {
		usual = kubectlManager
	}
	p.Manager = cmp.Or(e.Manager, usual)
	return p
}

// adoptsClientSide is kubectl's migration: a server-side apply takes over what
// client-side applies set, and so prunes it.
func adoptsClientSide(p *Plan, entry *ownership.Entry) bool {
	return p.Way == ServerSide && !entry.IsApply && entry.Subresource == "" && entry.WroteLastApplied()
}
