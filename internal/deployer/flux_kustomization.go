package deployer

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// kustomization is what a Flux Kustomization says of its next reconciliation.
type kustomization struct {
	object.ID
	forces, prunes, decrypts bool
	// isRemote says that it deploys to another cluster than its own.
	isRemote bool
	// pause says why Flux does not reconcile it, if it does not.
	pause           string
	targetNamespace string
	common          commonMetadata
	// variables is nil if nothing is substituted.
	variables *fluxVariables
	ignores   []fluxIgnore
	overlay   overlay
	// unapplied names the settings that only a build by Flux applies, prefix and suffix among them.
	unapplied      []string
	prefix, suffix string
	// inventory maps what the last reconciliation applied to its API version. It is nil if there has been none.
	inventory map[object.ID]string
	// failure says why Flux fails before it applies anything.
	failure []apiserver.Refusal
	// err names the first setting that is malformed. The default stands in for it.
	err error
}

func isKustomization(id object.ID) bool { return id.Group == fluxGroup && id.Kind == "Kustomization" }

func (k *kustomization) owner() Owner { return Owner{k.Namespace, k.Name} }

func (k *kustomization) title() string { return "the Kustomization " + k.Namespace + "/" + k.Name }

func readKustomization(obj *object.Object, dump *fluxDump) *kustomization {
	k := &kustomization{ID: obj.ID}
	spec := fieldOf(obj, "spec", &k.err)
	k.forces, k.prunes = valueOf[bool](spec.at("force")), valueOf[bool](spec.at("prune"))
	k.decrypts, k.isRemote = spec.at("decryption").value != nil, spec.at("kubeConfig").value != nil
	if k.decrypts {
		spec.at("decryption").at("provider").oneOf("sops")
	}
	k.pause, k.overlay = whyPaused(obj, spec), readOverlay(spec)
	k.prefix, k.suffix = spec.text("namePrefix"), spec.text("nameSuffix")
	k.targetNamespace = spec.text("targetNamespace")
	k.common = spec.at("commonMetadata").metadata()
	if postBuild := spec.at("postBuild"); postBuild.value != nil {
		k.readVariables(postBuild, dump)
	}
	for _, rule := range spec.at("ignore").items() {
		k.ignores = append(k.ignores, readFluxIgnore(rule))
	}
	for _, name := range [...]string{"buildMetadata", "components", "namePrefix", "nameSuffix", "patchesJson6902", "patchesStrategicMerge"} {
		if !tree.IsZero(spec.at(name).value) {
			k.unapplied = append(k.unapplied, name)
		}
	}
	if inventory := fieldOf(obj, "status", &k.err).at("inventory"); inventory.value != nil {
		k.readInventory(inventory.at("entries"))
	}
	return k
}

// readInventory reads IDs of the form namespace_name_group_kind, in whose name "__" stands for a colon.
func (k *kustomization) readInventory(entries specField) {
	k.inventory = map[object.ID]string{}
	for _, entry := range entries.items() {
		parts, version := strings.Split(entry.text("id"), "_"), entry.text("v")
		last := len(parts) - 1
		switch {
		case last < 3 || parts[1] == "" || parts[last] == "":
			entry.at("id").malformed("namespace_name_group_kind")
		case version == "" || strings.Contains(version, "/"):
			entry.at("v").malformed("a version, such as v1")
		default:
			name := strings.ReplaceAll(strings.Join(parts[1:last-1], "_"), "__", ":")
			id := object.ID{Namespace: parts[0], Name: name, Group: parts[last-1], Kind: parts[last]}
			k.inventory[id] = strings.TrimPrefix(id.Group+"/"+version, "/")
		}
	}
}
