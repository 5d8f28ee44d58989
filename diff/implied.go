package diff

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// impliedIndex is the place in the input of a manifest that the deployer adds.
const impliedIndex = -1

// withImplied adds the manifests that the deployer adds, such as the Namespace that Argo CD creates.
func (c *call) withImplied(wanted []input) []input {
	for _, manifest := range c.settings.Implied() {
		in := readInput(&unstructured.Unstructured{Object: manifest}, desiredRole)
		in.index = impliedIndex
		wanted = append(slices.Clip(wanted), in)
	}
	return wanted
}

// withoutUnseenImplied drops the result of such a manifest if the dump lacks its object,
// which no caller would think of fetching, unless the deploy fails on it.
func withoutUnseenImplied(results []*Result, groups []*group) []*Result {
	for i, g := range groups {
		if len(g.live) == 0 && len(g.desired) == 1 && g.desired[0].index == impliedIndex && len(results[i].Refusals()) == 0 {
			results[i] = nil
		}
	}
	return results
}
