package strategy

import "github.com/livediff/livediff/internal/tree"

func pods() group {
	container := Type{Default: defaultContainer, Unordered: []string{"ports"}}
	return group{
		types: map[string]Type{
			"Pod":                   {Default: defaultPod},
			"PodTemplateSpec":       {Default: dropInitContainerAnnotations},
			"ReplicationController": {Default: defaultReplicationController},
			"PodSpec": {
				Default:   defaultPodSpec,
				Unordered: []string{"volumes", "tolerations"},
				Aliases:   map[string]string{"serviceAccountName": "serviceAccount"},
			},
			"Container":               container,
			"EphemeralContainer":      container,
			"Volume":                  {Default: defaultVolume},
			"ImageVolumeSource":       {Default: defaultImageVolume},
			"Capabilities":            unordered("add", "drop"),
			"NodeSelector":            unordered("nodeSelectorTerms"),
			"PodAffinityTerm":         unordered("namespaces", "matchLabelKeys", "mismatchLabelKeys"),
			"PodSecurityContext":      unordered("supplementalGroups"),
			"NodeSelectorTerm":        unordered("matchExpressions", "matchFields"),
			"NodeSelectorRequirement": unordered("values"),
		},
		kinds: map[string]Kind{"Pod": {Create: admitNewPod, Update: admitPod, refuses: podRefuses}},
	}
}

// defaultPod fills what a Pod gets and a pod template does not.
func defaultPod(pod tree.Map) tree.Map {
	return within(dropInitContainerAnnotations(pod), "spec", func(spec tree.Map) tree.Map {
		for _, list := range [...]string{"containers", "initContainers"} {
			spec = eachItem(spec, list, requestLimits)
			if isTrue(spec["hostNetwork"]) {
				spec = eachItem(spec, list, bindHostPorts)
			}
		}
		if seconds, _ := spec["terminationGracePeriodSeconds"].(int64); seconds < 0 {
			spec = tree.With(spec, int64(1), "terminationGracePeriodSeconds")
		}
		return defaultPodResources(spec)
	})
}

func requestLimits(container tree.Map) tree.Map {
	return within(container, "resources", func(resources tree.Map) tree.Map {
		return fillKeys(resources, "requests", tree.GetMap(resources, "limits"))
	})
}

func bindHostPorts(container tree.Map) tree.Map {
	return eachItem(container, "ports", func(port tree.Map) tree.Map {
		return fillZero(port, "hostPort", port["containerPort"])
	})
}

// dropInitContainerAnnotations removes the annotations that preceded the
// initContainers field, as the server does on reading any pod or template.
func dropInitContainerAnnotations(pod tree.Map) tree.Map {
	return withoutAnnotations(pod,
		"pod.alpha.kubernetes.io/init-containers", "pod.alpha.kubernetes.io/init-container-statuses",
		"pod.beta.kubernetes.io/init-containers", "pod.beta.kubernetes.io/init-container-statuses")
}

// defaultPodSpec gives both names of the service account one value; the
// current name wins.
func defaultPodSpec(spec tree.Map) tree.Map {
	if name := spec["serviceAccountName"]; !tree.IsZero(name) {
		return tree.With(spec, name, "serviceAccount")
	}
	if name := spec["serviceAccount"]; !tree.IsZero(name) {
		return tree.With(spec, name, "serviceAccountName")
	}
	return spec
}

func defaultContainer(container tree.Map) tree.Map {
	return fillPullPolicy(container, "imagePullPolicy", "image")
}

func defaultImageVolume(source tree.Map) tree.Map {
	return fillPullPolicy(source, "pullPolicy", "reference")
}

// defaultVolume makes a volume with no source an emptyDir.
func defaultVolume(volume tree.Map) tree.Map {
	for field, v := range volume {
		if v != nil && field != "name" {
			return volume
		}
	}
	return tree.With(volume, tree.Map{}, "emptyDir")
}

func defaultReplicationController(controller tree.Map) tree.Map {
	labels := templateLabels(controller)
	if len(labels) > 0 && tree.IsZero(tree.Get(controller, "spec", "selector")) {
		controller = tree.With(controller, labels, "spec", "selector")
	}
	return labelFromTemplate(controller)
}

func templateLabels(workload tree.Map) tree.Map {
	return tree.GetMap(workload, "spec", "template", "metadata", "labels")
}

// labelFromTemplate gives a workload with no labels those of its pods.
func labelFromTemplate(workload tree.Map) tree.Map {
	if labels := templateLabels(workload); len(labels) > 0 && tree.IsZero(tree.Get(workload, "metadata", "labels")) {
		return tree.With(workload, labels, "metadata", "labels")
	}
	return workload
}
