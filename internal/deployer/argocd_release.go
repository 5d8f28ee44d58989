package deployer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// argoRelease is a release of Argo CD: major, minor and patch. The zero value is one that
// is not known, and answers as the newest does.
type argoRelease [3]int

// With no release at hand, assumedRelease gives the prediction: it is the one that deletes
// and removes the most. A sync is then refused only if the otherReleases fail too.
var (
	assumedRelease = argoRelease{3, 3, 2}
	otherReleases  = []argoRelease{{3, 5, 0}, {3, 2, 0}, {3, 0, 3}}
)

func (r argoRelease) String() string { return fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]) }

func (r argoRelease) isKnown() bool { return r != argoRelease{} }

func (r argoRelease) since(first ...int) bool {
	return !r.isKnown() || slices.Compare(r[:], first) >= 0
}

func (r argoRelease) readsForce() bool             { return r.since(2, 10, 10) }
func (r argoRelease) readsOptOutAndConfirm() bool  { return r.since(2, 14) }
func (r argoRelease) tracksByAnnotation() bool     { return r.since(3, 0) }
func (r argoRelease) readsSharedSkipDryRun() bool  { return r.since(3, 0, 3) }
func (r argoRelease) migrates() bool               { return r.since(3, 1) }
func (r argoRelease) migratesByApplying() bool     { return r.migrates() && !r.since(3, 3, 2) }
func (r argoRelease) readsLiveOptions() bool       { return r.since(3, 3) }
func (r argoRelease) readsApplicationsPrune() bool { return r.since(3, 4) }

// reconciles reports whether a sync runs kubectl auth reconcile before it sends a role or a binding.
func (r argoRelease) reconciles(mode Mode) bool {
	if mode == ServerSide && r.since(3, 4) {
		return !r.since(3, 4, 5)
	}
	return mode == ClientSide || !r.since(3, 3, 13)
}

// schema returns the release of Kubernetes whose types the structured diff knows.
func (r argoRelease) schema() release.Release {
	for _, row := range [...]struct{ major, minor, kubernetes int }{{3, 5, 36}, {3, 1, 33}, {3, 0, 32}, {2, 13, 31}} {
		if r.since(row.major, row.minor) {
			return release.Release{Minor: row.kubernetes}
		}
	}
	return release.Release{Minor: 29}
}

const argoControllerSuffix = "application-controller"

// IsArgoController reports whether an object is the workload of Argo CD's application controller.
func IsArgoController(obj *object.Object) bool {
	return obj.Group == "apps" && strings.HasSuffix(obj.Name, argoControllerSuffix) && label(obj, "app.kubernetes.io/part-of") == "argocd"
}

// TellsArgoRelease reports whether an argocd-cm names its release, as that of Argo CD's chart does.
func TellsArgoRelease(configMap *object.Object) bool { return releaseOf(configMap, nil).isKnown() }

// releaseOf prefers the image of the controller beside argocd-cm, which may be nil, to that one's label.
func releaseOf(configMap *object.Object, objects []*object.Object) (found argoRelease) {
	for _, obj := range objects {
		if !IsArgoController(obj) || (configMap != nil && configMap.Namespace != obj.Namespace) {
			continue
		}
		for _, container := range tree.GetList(obj.Root, "spec", "template", "spec", "containers") {
			if !strings.HasSuffix(tree.GetString(container, "name"), argoControllerSuffix) {
				continue
			}
			own := parseArgoRelease(tree.GetString(container, "image"))
			if found.isKnown() && own != found {
				return argoRelease{} // there are several installations
			}
			found = own
		}
	}
	if !found.isKnown() && configMap != nil {
		return parseArgoRelease(label(configMap, "app.kubernetes.io/version"))
	}
	return found
}

// releaseTag passes over 0.x and 1.x, which are some vendor's own numbers.
var releaseTag = regexp.MustCompile(`(?:^|:)v?([2-9]\.\d{1,4}\.\d{1,4})(?:$|[-+@])`)

func parseArgoRelease(text string) (r argoRelease) {
	if match := releaseTag.FindStringSubmatch(text); match != nil {
		_, _ = fmt.Sscanf(match[1], "%d.%d.%d", &r[0], &r[1], &r[2]) // the pattern has checked it
	}
	return r
}
