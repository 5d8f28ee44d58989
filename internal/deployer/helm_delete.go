package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// An upgrade deletes what the last revision's manifest has and the new one lacks.

const keepAnnotation = "helm.sh/resource-policy"

// inventory lists the objects of the last revision, and those that a failed one left.
func (u *helmUpgrade) inventory() (identities []tree.Map) {
	if manifest := u.release.manifest; manifest != nil {
		for i := range manifest.objects {
			identities = append(identities, helmIdentity(&manifest.objects[i]))
		}
	}
	u.leftovers = map[object.ID]int{}
	for _, failed := range u.release.failed {
		for i := range failed.objects {
			live := u.cluster.live(&failed.objects[i], "")
			if live != nil && u.leftovers[live.ID] == 0 && u.release.manifest.get(live.ID) == nil && belongsTo(live, u.Owner) {
				u.leftovers[live.ID], identities = failed.revision, append(identities, helmIdentity(live))
			}
		}
	}
	return identities
}

// helmIdentity strips a manifest to its identity and helm.sh/resource-policy.
func helmIdentity(manifest *object.Object) tree.Map {
	metadata := tree.Map{"name": manifest.Name, "namespace": manifest.Namespace}
	if isKept(manifest) {
		metadata["annotations"] = tree.Map{keepAnnotation: "keep"}
	}
	return tree.Map{"apiVersion": manifest.APIVersion, "kind": manifest.Kind, "metadata": metadata}
}

func isKept(obj *object.Object) bool { return annotation(obj, keepAnnotation) == "keep" }

// Owns reports whether the deploy would delete a live object that has no manifest, where no
// inventory tells. It goes by Helm's marks if the release's record is not at hand. Controllers
// copy the marks to their own objects, so Helm must also be among the managers.
func (s Settings) Owns(live *object.Object) bool {
	u := s.helm.upgrades[s.helm.Upgraded]
	if u == nil || u.installs || u.release.manifest != nil || !belongsTo(live, u.Owner) {
		return false
	}
	managers, _ := ownership.Read(live.Metadata["managedFields"]) // the comparison warns of a malformed entry
	return len(managers) == 0 || slices.ContainsFunc(managers, isByHelm)
}

func isByHelm(entry ownership.Entry) bool { return strings.Contains(entry.Manager, helmManager) }

func helmKeeps(obj *object.Object) string {
	switch {
	case IsHelmHook(obj):
		return "a Helm hook, which Helm leaves behind"
	case isKept(obj):
		return "it has no manifest, but Helm keeps it (" + keepAnnotation + ": keep)"
	}
	return ""
}

// planLeftover is for an object with no manifest. No upgrade deletes one that only a
// failed revision has, so that counts only under Strict.
func (s HelmSettings) planLeftover(live *object.Object, p *Plan) {
	if len(s.upgrades) == 0 || p.Skip != "" {
		return
	}
	u := s.upgrades[ReleaseOf(live)]
	if u != nil && u.flux != nil {
		p.Paused = u.flux.pause
	}
	if u == nil || u.leftovers[live.ID] == 0 {
		return
	}
	message := fmt.Sprintf("failed revision %d of the Helm release left it, and no upgrade deletes it", u.leftovers[live.ID])
	if u.cluster.Strict {
		p.Notes = append(p.Notes, Note{Problem: Skipped, Message: message})
	} else {
		p.Skip = message
	}
}

// dropsFromRelease reports whether the upgrade deletes an object of the release, now that
// its manifest is no part of that. standing is the object as the deletion finds it.
func (e *Evidence) dropsFromRelease(standing *object.Object) bool {
	switch u := e.upgrade; {
	case e.Live.Root == nil || isKept(standing) || u.installs || len(u.templatesOf(e.Desired)) > 0:
		return false
	case e.Renders:
		return e.isSurelyHelm() && isInCRDsFolder(e.Desired) && hasSource(e.Live) && !isInCRDsFolder(e.Live) && !hookOf(e.Live).isHook
	case u.release.manifest != nil:
		return u.release.manifest.get(e.Live.ID) != nil
	default:
		return !IsHelmHook(e.Live) && belongsTo(e.Live, cmp.Or(u.Owner, ReleaseOf(e.Live)))
	}
}

// LeavesInventory reports whether a manifest does not save its object from being deleted
// as one of the inventory.
func (s Settings) LeavesInventory(manifest *object.Object) bool {
	u := s.helm.members[manifest.ID]
	return u != nil && isInCRDsFolder(manifest) && len(u.templatesOf(manifest)) == 0
}

func (p *Plan) delete(reason string) {
	p.Deletes, p.Skip, p.Notes = true, "", append(p.Notes, Note{Problem: Skipped, Message: reason})
}
