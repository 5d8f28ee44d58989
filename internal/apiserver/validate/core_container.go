package validate

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

func containers() group {
	envName := all{
		checkedBy(validation.IsRelaxedEnvVarName, "printable ASCII without '='"),
		ifOff(release.RelaxedEnvironmentVariableValidation, checkedBy(validation.IsEnvVarName, "letters, digits, '_', '-' and '.', not starting with a digit")),
	}
	keySelector := all{required{"name"}, fields{"name": subdomain, "key": configKey}}
	envSource := all{required{"name"}, fields{"name": subdomain.asPrefix()}}
	valueSources := []string{"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"}
	succeedsOnce := fields{"successThreshold": between{1, 1}}
	return group{
		"Container": all{
			uncheckedWithout(release.InPlacePodVerticalScaling, "resizePolicy"), uncheckedWithout(release.ContainerRestartRules, "restartPolicyRules"),
			required{"image"},
			fields{
				"name": dnsLabel, "ports": unique{"name"}.ifSet(), "resizePolicy": gated(release.InPlacePodVerticalScaling, unique{"resourceName"}),
				"volumeMounts": unique{"mountPath"}.except(isDroppedMount), "volumeDevices": all{unique{"name"}, unique{"devicePath"}},
				"livenessProbe": succeedsOnce, "startupProbe": succeedsOnce, "readinessProbe": forbidden{"terminationGracePeriodSeconds"},
			},
			gated(release.ContainerRestartRules, with("restartPolicyRules", required{"restartPolicy"}),
				fields{"restartPolicy": enum{"Always", "OnFailure", "Never"}, "restartPolicyRules": maxItems(20)}),
			containerRole(), check(checkDevicesAndMounts),
		},
		"ContainerPort":                   fields{"name": portName, "containerPort": portNumber, "hostPort": portNumber},
		"ContainerResizePolicy":           fields{"resourceName": enum{"cpu", "memory"}, "restartPolicy": enum{"NotRequired", "RestartContainer"}},
		"ContainerRestartRule":            all{required{"exitCodes"}, fields{"action": ifOff(release.RestartAllContainersOnContainerExits, enum{"Restart"})}},
		"ContainerRestartRuleOnExitCodes": fields{"operator": enum{"In", "NotIn"}, "values": maxItems(255)},

		"EnvVar": all{fields{"name": envName}, atMostOne{"value", "valueFrom"}},
		"EnvVarSource": all{
			uncheckedWithout(release.EnvFiles, "fileKeyRef"), atMostOne{"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"},
			atLeastOne(valueSources), gated(release.EnvFiles, atMostOne(valueSources)),
			fields{"fieldRef": podField(
				"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
				"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
			)},
		},
		"EnvFromSource":         all{fields{"prefix": envName}, exactlyOne("configMapRef", "secretRef")},
		"ConfigMapEnvSource":    envSource,
		"SecretEnvSource":       envSource,
		"ConfigMapKeySelector":  keySelector,
		"SecretKeySelector":     keySelector,
		"FileKeySelector":       fields{"key": envName, "volumeName": dnsLabel, "path": pathWithoutBacksteps},
		"ObjectFieldSelector":   fields{"apiVersion": enum{"v1"}},
		"ResourceFieldSelector": check(checkResourceField),

		"VolumeMount": all{
			dropped(isDroppedMount), fields{"subPath": relativePath, "subPathExpr": relativePath}, atMostOne{"subPath", "subPathExpr"},
			gated(release.RecursiveReadOnlyMounts, fields{"recursiveReadOnly": enum{"Disabled", "IfPossible", "Enabled"}}, provided(
				func(mount *place) bool {
					return mount.has("recursiveReadOnly") && mount.text("recursiveReadOnly") != "Disabled"
				},
				"for a recursive read-only mount", required{"readOnly"}, fields{"mountPropagation": enum{"None"}},
			)),
		},
		"VolumeDevice": fields{"devicePath": pathWithoutBacksteps},

		"Probe": all{exactlyOne("exec", "httpGet", "tcpSocket", "grpc"), fields{
			"initialDelaySeconds": nonNegative, "timeoutSeconds": nonNegative, "periodSeconds": nonNegative,
			"successThreshold": nonNegative, "failureThreshold": nonNegative, "terminationGracePeriodSeconds": positive,
		}},
		"Lifecycle":        uncheckedWithout(release.ContainerStopSignals, "stopSignal"),
		"LifecycleHandler": exactlyOne("exec", "httpGet", "tcpSocket", "sleep"),
		"ExecAction":       required{"command"},
		"HTTPGetAction":    fields{"port": portNumberOrName()},
		"HTTPHeader":       fields{"name": checkedBy(validation.IsHTTPHeaderName, "letters, digits and '-'")},
		"TCPSocketAction":  fields{"port": portNumberOrName()},
		"GRPCAction":       fields{"port": portNumber},
		"SleepAction":      fields{"seconds": all{nonNegative, ifOff(release.PodLifecycleSleepActionAllowZero, positive)}},
	}
}

// containerRole has the rules in which init containers differ from the others.
func containerRole() check {
	// 1.34 drops the policies that earlier releases refuse and later ones allow.
	main := before(34, forbidden{"restartPolicy"})
	initial := all{
		before(34, fields{"restartPolicy": enum{"Always"}}),
		gated(release.ContainerRestartRules, ifOff(release.RestartAllContainersOnContainerExits, when("restartPolicy", "Always", forbidden{"restartPolicyRules"}))),
		unless("restartPolicy", "Always", onlyIf(keepsLifecycle, forbidden{"lifecycle"}), forbidden{"livenessProbe", "readinessProbe", "startupProbe"}),
	}
	return func(container *place) {
		if container.parent.key == "initContainers" {
			initial.apply(container)
		} else {
			main.apply(container)
		}
	}
}

func checkDevicesAndMounts(container *place) {
	devices := container.list("volumeDevices")
	deviceNames, devicePaths := setOf(devices, "name"), setOf(devices, "devicePath")
	for mount := range container.items("volumeMounts") {
		if isDroppedMount(mount) {
			continue
		}
		mount.refuseIf(deviceNames[mount.text("name")] || devicePaths[mount.text("mountPath")], Duplicate, "a volumeDevice has the same name or path")
		if mount.text("mountPropagation") == "Bidirectional" && !container.isTrue("securityContext", "privileged") {
			mount.at("mountPropagation").refuse(Forbidden, "may be Bidirectional only in a privileged container")
		}
	}
}

// podField is for a fieldRef that may name these fields, or one label or annotation.
func podField(paths ...string) check {
	allowed := append(enum(paths), "metadata.labels['KEY']", "metadata.annotations['KEY']")
	return func(reference *place) {
		path := reference.at("fieldPath")
		field, subscript, _ := strings.Cut(path.text(), "['")
		key, isClosed := strings.CutSuffix(subscript, "']")
		switch {
		case isClosed && field == "metadata.labels":
			path.refuseIf(!qualifiedName.accepts(key), Invalid, "the key must be "+qualifiedName.want)
		case isClosed && field == "metadata.annotations":
			path.refuseIf(!qualifiedName.anyCase().accepts(key), Invalid, "the key must be "+qualifiedName.want)
		case path.text() == "spec.host" && reference.parent.key == "valueFrom":
			// The old name of spec.nodeName.
		default:
			allowed.apply(path)
		}
	}
}

func checkResourceField(selector *place) {
	name := selector.at("resource")
	if !strings.HasPrefix(name.text(), "limits."+hugePages) && !strings.HasPrefix(name.text(), "requests."+hugePages) {
		enum{"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage"}.apply(name)
	}
	switch divisor := selector.at("divisor"); {
	case divisor.text() == "0":
	case strings.HasSuffix(name.text(), ".cpu"):
		enum{"1m", "1"}.apply(divisor)
	default:
		enum{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}.apply(divisor)
	}
}

// keepsLifecycle is false of a lifecycle with only a stopSignal, which a feature gate drops whole.
func keepsLifecycle(container *place) bool {
	return !container.has("lifecycle", "stopSignal") || len(tree.GetMap(container.value, "lifecycle")) > 1 ||
		container.Release.Has(release.ContainerStopSignals)
}
