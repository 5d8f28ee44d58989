package references

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

type groupKind struct{ group, kind string }

var specTemplate = []string{"spec", "template"}

var podTemplates = map[groupKind][]string{
	{"", "Pod"}:                               {},
	{"", "PodTemplate"}:                       {"template"},
	{"", "ReplicationController"}:             specTemplate,
	{"apps", "DaemonSet"}:                     specTemplate,
	{"apps", "Deployment"}:                    specTemplate,
	{"apps", "ReplicaSet"}:                    specTemplate,
	{"apps", "StatefulSet"}:                   specTemplate,
	{"batch", "CronJob"}:                      {"spec", "jobTemplate", "spec", "template"},
	{"batch", "Job"}:                          specTemplate,
	{"apps.kruise.io", "CloneSet"}:            specTemplate,
	{"apps.kruise.io", "DaemonSet"}:           specTemplate,
	{"apps.kruise.io", "StatefulSet"}:         specTemplate,
	{"apps.openshift.io", "DeploymentConfig"}: specTemplate,
	{"argoproj.io", "Rollout"}:                specTemplate,
	{"keda.sh", "ScaledJob"}:                  {"spec", "jobTargetRef", "template"},
}

// PodTemplate returns the keys under which a kind keeps the metadata and spec of its Pods.
// For a Pod there are none, and ok is true. The keys must not be modified.
func PodTemplate(id object.ID) (keys []string, ok bool) {
	keys, ok = podTemplates[groupKind{id.Stored().Group, id.Kind}]
	return keys, ok
}

// OfPods returns what a Pod, or the Pods of a workload, refer to, with paths from the
// object's root. Targets are in o's namespace. Other kinds have none.
//
// Each key that a volume picks is a reference of its own, after the one to the whole object.
// The default ServiceAccount is listed only if it is named. These are Optional though the spec
// does not say so: a pull secret, which the kubelet skips if it is absent, and the Secret or
// ConfigMap of a volume that no container mounts, which it never sets up.
func OfPods(o object.Object) []Reference {
	keys, ok := PodTemplate(o.ID)
	if !ok {
		return nil
	}
	root := &Place{value: o.Root}
	spec := root.field(keys...).field("spec")
	r := podReader{namespace: o.Namespace}
	r.settings(spec)
	mountedBy := map[string]string{}
	r.containers(spec, mountedBy)
	isReplaced := map[string]bool{}
	if o.Kind == "StatefulSet" {
		for _, name := range claimTemplateNames(o) {
			isReplaced[name] = true
		}
	}
	for _, volume := range spec.each("volumes", "*") {
		name := volume.text("name")
		// A StatefulSet's claim template takes the place of a volume with its name.
		if isReplaced[name] {
			continue
		}
		container, mounted := mountedBy[name]
		r.volume(volume, Reference{Use: Volume, Container: container, Optional: !mounted})
	}
	return r.found
}

func claimTemplateNames(statefulSet object.Object) []string {
	var names []string
	for _, template := range tree.GetList(statefulSet.Root, "spec", "volumeClaimTemplates") {
		names = append(names, tree.GetString(template, "metadata", "name"))
	}
	return names
}

type podReader struct {
	namespace string
	found     []Reference
}

// add records ref, with the target's name and key from these fields, if it has a name.
func (r *podReader) add(ref Reference, target object.ID, name, key *Place) {
	if target.Name = name.text(); target.Name == "" {
		return
	}
	ref.ID, ref.Path, ref.Key, ref.KeyPath = target, name, key.text(), key
	r.found = append(r.found, ref)
}

func (r *podReader) core(kind string) object.ID { return object.ID{Kind: kind, Namespace: r.namespace} }

func (r *podReader) settings(spec *Place) {
	account := spec.field("serviceAccountName")
	if account.text() == "" {
		account = spec.field("serviceAccount") // The deprecated spelling.
	}
	r.add(Reference{Use: ServiceAccount}, r.core("ServiceAccount"), account, absent)
	r.add(Reference{Use: PriorityClass}, object.ID{Group: "scheduling.k8s.io", Kind: "PriorityClass"}, spec.field("priorityClassName"), absent)
	r.add(Reference{Use: RuntimeClass}, object.ID{Group: "node.k8s.io", Kind: "RuntimeClass"}, spec.field("runtimeClassName"), absent)
	for _, secret := range spec.each("imagePullSecrets", "*") {
		r.add(Reference{Use: PullSecret, Optional: true}, r.core("Secret"), secret.field("name"), absent)
	}
	for _, claim := range spec.each("resourceClaims", "*") {
		target := object.ID{Group: "resource.k8s.io", Kind: "ResourceClaim", Namespace: r.namespace}
		r.add(Reference{Use: ResourceClaim}, target, claim.field("resourceClaimName"), absent)
		target.Kind = "ResourceClaimTemplate"
		r.add(Reference{Use: ResourceClaim}, target, claim.field("resourceClaimTemplateName"), absent)
	}
}

// containers reads each container's environment, and notes in mountedBy the first to use each volume.
func (r *podReader) containers(spec *Place, mountedBy map[string]string) {
	for _, list := range [...]string{"initContainers", "containers", "ephemeralContainers"} {
		for _, container := range spec.each(list, "*") {
			name := container.text("name")
			for _, source := range container.each("env", "*", "valueFrom") {
				r.selector(Reference{Use: Env, Container: name}, "ConfigMap", source.field("configMapKeyRef"))
				r.selector(Reference{Use: Env, Container: name}, "Secret", source.field("secretKeyRef"))
			}
			for _, source := range container.each("envFrom", "*") {
				r.selector(Reference{Use: EnvFrom, Container: name}, "ConfigMap", source.field("configMapRef"))
				r.selector(Reference{Use: EnvFrom, Container: name}, "Secret", source.field("secretRef"))
			}
			for _, mount := range slices.Concat(tree.GetList(container.value, "volumeMounts"), tree.GetList(container.value, "volumeDevices")) {
				volume := tree.GetString(mount, "name")
				mountedBy[volume] = cmp.Or(mountedBy[volume], name)
			}
		}
	}
}

func (r *podReader) selector(ref Reference, kind string, selector *Place) {
	ref.Optional = selector.get("optional") == true
	r.add(ref, r.core(kind), selector.field("name"), selector.field("key"))
}

// driverSecrets are the fields in which a volume names the credentials for its storage.
var driverSecrets = [][]string{
	{"azureFile", "secretName"},
	{"cephfs", "secretRef", "name"},
	{"cinder", "secretRef", "name"},
	{"csi", "nodePublishSecretRef", "name"},
	{"flexVolume", "secretRef", "name"},
	{"iscsi", "secretRef", "name"},
	{"rbd", "secretRef", "name"},
	{"scaleIO", "secretRef", "name"},
	{"storageos", "secretRef", "name"},
}

func (r *podReader) volume(volume *Place, ref Reference) {
	r.files(ref, "ConfigMap", volume.field("configMap"), "name")
	r.files(ref, "Secret", volume.field("secret"), "secretName")
	for _, source := range volume.each("projected", "sources", "*") {
		r.files(ref, "ConfigMap", source.field("configMap"), "name")
		r.files(ref, "Secret", source.field("secret"), "name")
	}
	for _, keys := range driverSecrets {
		r.add(ref, r.core("Secret"), volume.field(keys...), absent)
	}
	class := object.ID{Group: "secrets-store.csi.x-k8s.io", Kind: "SecretProviderClass", Namespace: r.namespace}
	r.add(ref, class, volume.field("csi", "volumeAttributes", "secretProviderClass"), absent)
	// The scheduler waits for a claim whether or not it is mounted.
	ref.Optional = false
	r.add(ref, r.core("PersistentVolumeClaim"), volume.field("persistentVolumeClaim", "claimName"), absent)
}

// files reads a volume source that turns keys into files.
func (r *podReader) files(ref Reference, kind string, source *Place, nameField string) {
	ref.Optional = ref.Optional || source.get("optional") == true
	name := source.field(nameField)
	r.add(ref, r.core(kind), name, absent)
	for _, key := range source.each("items", "*", "key") {
		if key.text() != "" {
			r.add(ref, r.core(kind), name, key)
		}
	}
}
