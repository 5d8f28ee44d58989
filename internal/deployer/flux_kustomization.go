package deployer

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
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
	// labels and annotations are its commonMetadata.
	labels, annotations map[string]string
	// variables is nil if nothing is substituted.
	variables *fluxVariables
	ignores   []fluxIgnore
	// overlays names the settings that only a build by Flux applies.
	overlays []string
	// inventory maps what the last reconciliation applied to its API version. It is nil if there has been none.
	inventory map[object.ID]string
	// failure says why Flux fails before it applies anything.
	failure string
	// err names the first setting that is malformed. The default stands in for it.
	err error
}

func isKustomization(id object.ID) bool { return id.Group == fluxGroup && id.Kind == "Kustomization" }

func (k *kustomization) owner() Owner { return Owner{k.Namespace, k.Name} }

func (k *kustomization) title() string { return "the Kustomization " + k.Namespace + "/" + k.Name }

func readKustomization(obj *object.Object, dump *fluxDump) *kustomization {
	k := &kustomization{ID: obj.ID}
	checked, err := canon.Check(tree.Without(obj.Root, "metadata"), catalog.Unknown)
	if err != nil {
		k.err = fmt.Errorf("the Kustomization's settings cannot be used: %w", err)
	}
	root := specField{value: checked.Value, err: &k.err}
	spec := root.at("spec")
	k.forces, k.prunes = valueOf[bool](spec.at("force")), valueOf[bool](spec.at("prune"))
	k.decrypts, k.isRemote = spec.at("decryption").value != nil, spec.at("kubeConfig").value != nil
	if k.decrypts {
		spec.at("decryption").at("provider").oneOf("sops")
	}
	if valueOf[bool](spec.at("suspend")) {
		k.pause = k.title() + " is suspended, so Flux changes nothing until it is resumed"
	} else if obj.Metadata["deletionTimestamp"] != nil {
		k.pause = k.title() + " is being deleted, so Flux applies nothing more"
	}
	k.targetNamespace = valueOf[string](spec.at("targetNamespace"))
	k.labels, k.annotations = spec.at("commonMetadata").at("labels").texts(), spec.at("commonMetadata").at("annotations").texts()
	if postBuild := spec.at("postBuild"); postBuild.value != nil {
		k.readVariables(postBuild, dump)
	}
	for _, rule := range spec.at("ignore").items() {
		k.ignores = append(k.ignores, readFluxIgnore(rule))
	}
	for _, name := range [...]string{"buildMetadata", "components", "images", "namePrefix", "nameSuffix", "patches", "patchesJson6902", "patchesStrategicMerge"} {
		if !tree.IsZero(spec.at(name).value) {
			k.overlays = append(k.overlays, name)
		}
	}
	if inventory := root.at("status").at("inventory"); inventory.value != nil {
		k.readInventory(inventory.at("entries"))
	}
	return k
}

// readInventory reads IDs of the form namespace_name_group_kind, in whose name "__" stands for a colon.
func (k *kustomization) readInventory(entries specField) {
	k.inventory = map[object.ID]string{}
	for _, entry := range entries.items() {
		parts, version := strings.Split(valueOf[string](entry.at("id")), "_"), valueOf[string](entry.at("v"))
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

// specField is a place in a Kustomization. Reading it as what it is not sets the first error.
type specField struct {
	value any
	path  paths.Path
	err   *error
}

func (f specField) malformed(expected string) {
	f.report(fmt.Errorf("the Kustomization's %s is not used: expected %s", f.path, expected))
}

func (f specField) report(err error) {
	if *f.err == nil {
		*f.err = err
	}
}

func valueOf[T any](f specField) T {
	typed, ok := f.value.(T)
	if !ok && f.value != nil {
		f.malformed(tree.Describe(typed))
	}
	return typed
}

func (f specField) at(key string) specField {
	return specField{valueOf[tree.Map](f)[key], below(f.path, paths.Field(key)), f.err}
}

func (f specField) items() (items []specField) {
	for i, item := range valueOf[[]any](f) {
		items = append(items, specField{item, below(f.path, paths.Item(i)), f.err})
	}
	return items
}

// texts leaves out the values that are no strings.
func (f specField) texts() map[string]string {
	texts := map[string]string{}
	for _, key := range tree.SortedKeys(valueOf[tree.Map](f)) {
		if child := f.at(key); valueOf[string](child) == child.value {
			texts[key] = valueOf[string](child)
		}
	}
	return texts
}

// oneOf returns "" for any other value.
func (f specField) oneOf(choices ...string) string {
	for _, choice := range choices {
		if f.value == choice {
			return choice
		}
	}
	f.malformed(strings.Join(choices, " or "))
	return ""
}

func below(path paths.Path, step paths.Step) paths.Path {
	return append(path[:len(path):len(path)], step)
}
