package validate

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

const (
	appArmorAnnotation         = "container.apparmor.security.beta.kubernetes.io/"
	containerSeccompAnnotation = "container.seccomp.security.alpha.kubernetes.io/"
	podSeccompAnnotation       = "seccomp.security.alpha.kubernetes.io/pod"
)

func security() group {
	id := between{0, math.MaxInt32}
	localhost := union("type", map[string]string{"Localhost": "localhostProfile", "RuntimeDefault": "", "Unconfined": ""})
	const sysctlWord = `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`
	return group{
		"PodSecurityContext": all{
			uncheckedWithout(release.SupplementalGroupsPolicy, "supplementalGroupsPolicy"),
			fields{
				"runAsUser": id, "runAsGroup": id, "fsGroup": id, "supplementalGroups": each(id), "sysctls": unique{"name"},
				"seLinuxChangePolicy": gated(release.SELinuxChangePolicy, enum{"Recursive", "MountOption"}, ifOff(release.SELinuxMount, enum{"Recursive"})),
			},
		},
		"SecurityContext": all{
			uncheckedWithout(release.ProcMountType, "procMount"), fields{"runAsUser": id, "runAsGroup": id},
			when("allowPrivilegeEscalation", false, notTrue("privileged"), check(func(context *place) {
				capabilities := context.at("capabilities")
				capabilities.at("add").refuseIf(capabilities.lists("add", "CAP_SYS_ADMIN"), Forbidden, "must not have CAP_SYS_ADMIN")
			})),
		},
		"SeccompProfile":  all{localhost, fields{"localhostProfile": relativePath}},
		"AppArmorProfile": all{localhost, fields{"localhostProfile": all{notEmpty, unpadded, maxLength(4095)}}},
		"Sysctl": fields{"name": all{
			maxLength(253), pattern(`^(`+sysctlWord+`[./])*`+sysctlWord+`$`, "lower-case words joined by '.' or '/'"),
		}},
		"WindowsSecurityContextOptions": fields{
			"gmsaCredentialSpecName": subdomain, "gmsaCredentialSpec": all{notEmpty, maxLength(64 << 10)},
			"runAsUserName": all{
				pattern(`^([^\\[:cntrl:]]{1,255}\\)?[^"/\\:;|=,+*?<>@\[\][:cntrl:]]{1,104}$`, `a Windows user name, after an optional domain and '\'`),
				format{hasWindowsDomain, `a user name whose domain, before the '\', is a NetBIOS or DNS name`},
			},
		},
	}
}

// hasWindowsDomain is also true of a user name with no domain.
func hasWindowsDomain(user string) bool {
	domain, _, found := strings.Cut(user, `\`)
	isNetBIOS := utf8.RuneCountInString(domain) <= 15 && !strings.HasPrefix(domain, ".") && !strings.ContainsAny(domain, `/:*?"<>|`)
	return !found || isNetBIOS || isSubdomain(strings.ToLower(domain))
}

// operatingSystem refuses, in a pod's spec, the settings of the other system.
func operatingSystem() rule {
	on := func(name string, rules ...rule) rule {
		return provided(func(spec *place) bool { return spec.text("os", "name") == name }, "in a "+name+" pod", rules...)
	}
	inBothContexts := func(names ...string) rule {
		context := fields{"securityContext": forbidden(names)}
		return all{context, eachContainer(context)}
	}
	return all{
		on("linux", inBothContexts("windowsOptions")),
		on("windows", forbidden{"hostPID", "hostIPC", "shareProcessNamespace"}, since(34, forbidden{"hostUsers", "resources"}), inBothContexts(
			"appArmorProfile", "seLinuxOptions", "seccompProfile", "runAsUser", "runAsGroup", "fsGroup", "fsGroupChangePolicy", "sysctls",
			"supplementalGroups", "capabilities", "readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount",
		), gated(release.SupplementalGroupsPolicy, inBothContexts("supplementalGroupsPolicy")), gated(release.SELinuxChangePolicy, inBothContexts("seLinuxChangePolicy"))),
	}
}

// checkHostNamespaces refuses settings that do not go with sharing a namespace with the host.
func checkHostNamespaces(spec *place) {
	for sysctl := range spec.items("securityContext", "sysctls") {
		name := strings.ReplaceAll(sysctl.text("name"), "/", ".")
		isIPC := startingWith("kernel.shm", "kernel.msg", "fs.mqueue.").or("kernel.sem").accepts(name)
		if spec.isTrue("hostNetwork") && strings.HasPrefix(name, "net.") || spec.isTrue("hostIPC") && isIPC {
			sysctl.at("name").refuse(Forbidden, "must not be in a namespace that the pod shares with the host")
		}
	}
	for container := range allContainers(spec) {
		if spec.Release.Has(release.ProcMountType) && spec.Release.Since(30) &&
			container.text("securityContext", "procMount") == "Unmasked" && spec.get("hostUsers") != false {
			container.at("securityContext", "procMount").refuse(Forbidden, "may be Unmasked only when hostUsers is false")
		}
	}
}

func checkHostProcess(spec *place) {
	keys := []string{"securityContext", "windowsOptions", "hostProcess"}
	ofPod, isSetForPod := spec.get(keys...).(bool)
	var some, others bool
	for container := range allContainers(spec) {
		isHostProcess, isSet := container.get(keys...).(bool)
		if !isSet {
			isHostProcess = ofPod
		} else if isSetForPod && isHostProcess != ofPod {
			container.at(keys...).refuse(Invalid, "must equal the pod's hostProcess")
		}
		some, others = some || isHostProcess, others || !isHostProcess
	}
	if some {
		spec.at("containers").refuseIf(others, Invalid, "either every container or none must be a hostProcess")
		spec.at("hostNetwork").refuseIf(!spec.isTrue("hostNetwork"), Required, "must be true in a pod with hostProcess containers")
	}
}

// checkProfileAnnotations takes a pod or a template.
func checkProfileAnnotations(pod *place) {
	if !pod.has("metadata", "annotations") {
		return
	}
	names := setOf(slices.Concat(pod.list("spec", "containers"), pod.list("spec", "initContainers"), pod.list("spec", "ephemeralContainers")), "name")
	for annotation := range pod.entries("metadata", "annotations") {
		if container, ok := strings.CutPrefix(annotation.key, appArmorAnnotation); ok {
			annotation.refuseIf(!names[container], NotFound, "the key must end in the name of a container")
			checkProfileName(annotation, "")
		} else if annotation.key == podSeccompAnnotation || strings.HasPrefix(annotation.key, containerSeccompAnnotation) {
			checkProfileName(annotation, "docker/default")
			file, isLocal := strings.CutPrefix(annotation.text(), "localhost/")
			annotation.refuseIf(isLocal && !isRelativePath(file), Invalid, "must have a relative path without '..' after localhost/")
		}
	}
	// An update of a Pod can change neither side.
	if validatesPodSpec(pod) && (pod.Old == nil || !pod.isIn("Pod")) {
		checkProfilesAgree(pod.at("metadata", "annotations"), pod.at("spec"))
	}
}

// checkProfilesAgree refuses an annotation that names another profile than the field that has replaced it.
func checkProfilesAgree(annotations, spec *place) {
	agree := func(key string, profile *place) {
		names := map[string]string{"Unconfined": "unconfined", "RuntimeDefault": "runtime/default", "Localhost": "localhost/" + profile.text("localhostProfile")}
		annotation, want := annotations.at(key), names[profile.text("type")]
		isAlias := annotation.text() == "docker/default" && want == "runtime/default"
		annotation.refuseIf(annotation.value != nil && want != "" && annotation.text() != want && !isAlias && !tree.IsUnknown(profile.get("localhostProfile")),
			Forbidden, "must name the same profile as "+profile.key)
	}
	agree(podSeccompAnnotation, spec.at("securityContext", "seccompProfile"))
	for container := range allContainers(spec) {
		agree(containerSeccompAnnotation+container.text("name"), container.at("securityContext", "seccompProfile"))
		appArmor := container.at("securityContext", "appArmorProfile")
		if !appArmor.has() {
			appArmor = spec.at("securityContext", "appArmorProfile")
		}
		agree(appArmorAnnotation+container.text("name"), appArmor)
	}
}

func checkProfileName(annotation *place, alias string) {
	if name := annotation.text(); name != alias && !strings.HasPrefix(name, "localhost/") {
		enum{"runtime/default", "unconfined", "localhost/PROFILE"}.apply(annotation)
	}
}
