package main

import "context"

// byPut sends the manifest as it is, with the resourceVersion that a custom resource needs.
func (h *history) byPut(ctx context.Context, dryRun bool) (object, error) {
	whole := clone(h.desired)
	set(whole, path{"metadata", "resourceVersion"}, get[string](h.live, "metadata", "resourceVersion"))
	return h.overwrite(ctx, whole, write{manager: deployer, dryRun: dryRun})
}
