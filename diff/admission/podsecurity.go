package admission

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/pod-security-admission/api"
	podsecurity "k8s.io/pod-security-admission/policy"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

var evaluator = sync.OnceValues(func() (podsecurity.Evaluator, error) {
	// A caller's build may pick a later release of the module, which also takes a version to emulate, or nil.
	build := reflect.ValueOf(podsecurity.NewEvaluator)
	arguments := []reflect.Value{reflect.ValueOf(podsecurity.DefaultChecks()), reflect.ValueOf((*api.Version)(nil))}
	results := build.Call(arguments[:build.Type().NumIn()])
	err, _ := results[1].Interface().(error)
	checks, _ := results[0].Interface().(podsecurity.Evaluator)
	return checks, err
})

// containerLists names the fields of a Pod's spec that hold containers.
var containerLists = []string{"initContainers", "containers", "ephemeralContainers"}

// checkPodSecurity enforces a Namespace's level on Pods alone: of a workload, the server only warns.
func (r *review) checkPodSecurity() {
	switch {
	case r.ID.Group != "" || r.Operation == admit.Delete:
	case r.ID.Kind == "Namespace":
		r.checkLevelLabels()
	case r.ID.Kind == "Pod" && (r.Operation == admit.Create || !maps.Equal(images(r.object), images(r.OldObject))):
		r.checkPod()
	}
}

// images maps a Pod's containers to their images. Only a change to those makes the server check an update.
func images(pod tree.Map) map[string]string {
	all := map[string]string{}
	for _, list := range containerLists {
		for _, container := range tree.GetList(pod, "spec", list) {
			all[tree.GetString(container, "name")] = tree.GetString(container, "image")
		}
	}
	return all
}

// levels reads a Namespace's labels, and returns the keys of those that are malformed.
func levels(namespace tree.Map) (policy api.Policy, malformed []string) {
	privileged := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	own := map[string]string{}
	for key, value := range labelsOf(namespace) {
		if text, _ := value.(string); strings.HasPrefix(key, "pod-security.kubernetes.io/") && !tree.IsPlaceholder(value) {
			own[key] = text
		}
	}
	policy, problems := api.PolicyToEvaluate(own, api.Policy{Enforce: privileged, Audit: privileged, Warn: privileged})
	for _, problem := range problems {
		malformed = append(malformed, strings.TrimSuffix(strings.TrimPrefix(problem.Field, "metadata.labels["), "]"))
	}
	return policy, malformed
}

// checkLevelLabels refuses malformed labels, unless an update leaves them all as they were.
func (r *review) checkLevelLabels() {
	_, malformed := levels(r.object)
	_, before := levels(r.OldObject)
	isChanged := func(key string) bool { return !tree.Equal(labelsOf(r.object)[key], labelsOf(r.OldObject)[key]) }
	if slices.Equal(malformed, before) && !slices.ContainsFunc(malformed, isChanged) {
		return
	}
	for _, key := range malformed {
		want := "privileged, baseline or restricted"
		if strings.HasSuffix(key, "-version") {
			want = "latest, or a release like v1.34"
		}
		denial := admit.Denial{Reason: admit.PodSecurity, Path: paths.Of("metadata", "labels", key), Message: "Pod Security needs this label to be " + want}
		// Manifests alone are judged for any server, and one without Pod Security takes any value.
		if r.Cluster.IsObserved() {
			r.Denials = append(r.Denials, denial)
		} else {
			denial.Message += ", unless the server has it turned off"
			r.Doubts = append(r.Doubts, denial)
		}
	}
}

func (r *review) checkPod() {
	policy, _ := levels(r.namespace())
	if policy.Enforce.Level == api.LevelPrivileged {
		return
	}
	guard := fmt.Sprintf("Pod Security level %q of Namespace %s", policy.Enforce, r.ID.Namespace)
	if running := api.MajorMinorVersion(1, r.Release.Minor); r.Release.IsKnown() && running.Older(policy.Enforce.Version) {
		policy.Enforce.Version = running
	}
	var pod corev1.Pod
	read := tree.Map{"metadata": tree.Map{"annotations": tree.Get(r.object, "metadata", "annotations")}, "spec": r.object["spec"]}
	checks, err := evaluator()
	if err != nil || runtime.DefaultUnstructuredConverter.FromUnstructured(read, &pod) != nil {
		r.skip(guard + " is unchecked: the Pod has a value that is encrypted or of the wrong type")
		return
	}
	for _, result := range checks.EvaluatePod(policy.Enforce, &pod.ObjectMeta, &pod.Spec) {
		if result.Allowed {
			continue
		}
		remedy := remedies[result.ForbiddenReason]
		message := fmt.Sprintf("%s forbids %s: %s", guard, cmp.Or(remedy.what, result.ForbiddenReason), result.ForbiddenDetail)
		if remedy.fix != "" {
			message += "; " + remedy.fix
		}
		r.Denials = append(r.Denials, admit.Denial{Reason: admit.PodSecurity, Path: remedy.path(r.object, result.ForbiddenDetail), Message: message})
	}
}

// remedy adds to a check's own words. what and fix are empty where those say enough.
type remedy struct {
	what, fix string
	// field is the dotted path of the field in a container or, if the check names none, in the Pod's spec.
	field string
}

// remedies is keyed by the checks' reasons.
var remedies = map[string]remedy{
	"allowPrivilegeEscalation != false": {what: "privilege escalation", field: "securityContext.allowPrivilegeEscalation"},
	"forbidden AppArmor profile":        {what: "this AppArmor profile", fix: "use RuntimeDefault or Localhost", field: "securityContext.appArmorProfile"},
	"forbidden AppArmor profiles":       {what: "these AppArmor profiles", fix: "use RuntimeDefault or Localhost", field: "securityContext.appArmorProfile"},
	"forbidden sysctls":                 {what: "these sysctls", fix: "remove them", field: "securityContext.sysctls"},
	"host namespaces":                   {fix: "remove that setting"},
	"hostPath volumes":                  {fix: "use another type of volume"},
	"hostPort":                          {fix: "remove hostPort", field: "ports"},
	"hostProcess":                       {field: "securityContext.windowsOptions.hostProcess"},
	"non-default capabilities":          {field: "securityContext.capabilities.add"},
	"privileged":                        {what: "privileged containers", field: "securityContext.privileged"},
	"probe or lifecycle host":           {what: "a host in a probe or a lifecycle hook", fix: "remove host"},
	"procMount":                         {what: "this procMount", field: "securityContext.procMount"},
	"restricted volume types":           {fix: "use configMap, csi, downwardAPI, emptyDir, ephemeral, persistentVolumeClaim, projected or secret"},
	"runAsNonRoot != true":              {what: "running as root", field: "securityContext.runAsNonRoot"},
	"runAsUser=0":                       {what: "running as root", field: "securityContext.runAsUser"},
	"seLinuxOptions":                    {what: "these SELinux options", fix: "remove them", field: "securityContext.seLinuxOptions"},
	"seccompProfile":                    {what: "running with no seccomp profile", field: "securityContext.seccompProfile"},
	"unrestricted capabilities":         {field: "securityContext.capabilities"},
}

// path finds the first container or volume that a check's detail names.
func (m remedy) path(pod tree.Map, detail string) paths.Path {
	path := paths.Of("spec")
	before, rest, _ := strings.Cut(detail, ` "`)
	name, _, _ := strings.Cut(rest, `"`)
	var lists []string
	switch noun := strings.TrimSuffix(before, "s"); {
	case strings.HasPrefix(detail, "host"):
		field, _, _ := strings.Cut(detail, "=")
		return append(path, paths.Field(field))
	case strings.HasSuffix(noun, "volume"):
		lists = []string{"volumes"}
	case strings.HasSuffix(noun, "container") && !strings.HasPrefix(detail, "pod and"):
		lists = containerLists
	}
	for _, list := range lists {
		if i := slices.IndexFunc(tree.GetList(pod, "spec", list), func(item any) bool { return tree.GetString(item, "name") == name }); i >= 0 {
			path = append(path, paths.Field(list), paths.Item(i))
			break
		}
	}
	if m.field == "" {
		return path
	}
	return append(path, paths.Of(strings.Split(m.field, ".")...)...)
}
