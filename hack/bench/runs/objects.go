package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/normalize"
)

type object = map[string]any

// app makes up the manifests of one application. No two have the same names,
// labels or settings, since livediff stores equal values once.
type app struct {
	name, namespace string
	random          *rand.Rand
}

var kinds = []func(app) object{app.deployment, app.service, app.configMap, app.role}

func appliedObject(i int) object {
	a := app{fmt.Sprint("app-", i/len(kinds)), fmt.Sprint("team-", i/40), rand.New(rand.NewPCG(1, uint64(i)))}
	return kinds[i%len(kinds)](a)
}

// desiredObject is what was applied, except that every third has a new label.
func desiredObject(i int) object {
	obj := appliedObject(i)
	if i%3 == 0 {
		obj["metadata"].(object)["labels"].(object)["app.kubernetes.io/version"] = "2"
	}
	return obj
}

// liveObject is what a server would hold. Applications are applied client-side and server-side in turn.
func liveObject(i int) (object, error) {
	applied := appliedObject(i)
	stored, err := normalize.Object(&unstructured.Unstructured{Object: applied}, normalize.Options{NoRecommended: true})
	if err != nil {
		return nil, err
	}
	live, metadata := stored.Object, stored.Object["metadata"].(object)
	managers := []any{manager("kubectl", "Apply", applied)}
	if i/len(kinds)%2 == 0 {
		record, err := json.Marshal(applied)
		if err != nil {
			return nil, err
		}
		metadata["annotations"] = object{"kubectl.kubernetes.io/last-applied-configuration": string(record) + "\n"}
		managers[0] = manager("kubectl-client-side-apply", "Update", live)
	}
	if live["kind"] == "Deployment" {
		replicas := live["spec"].(object)["replicas"]
		live["status"] = object{"observedGeneration": 1, "replicas": replicas, "updatedReplicas": replicas, "availableReplicas": replicas,
			"conditions": []any{object{"type": "Available", "status": "True", "reason": "MinimumReplicasAvailable"}}}
		metadata["generation"] = 1
		status := manager("kube-controller-manager", "Update", object{"apiVersion": live["apiVersion"], "status": live["status"]})
		status["subresource"] = "status"
		managers = append(managers, status)
	}
	metadata["managedFields"], metadata["creationTimestamp"] = managers, "2025-01-01T00:00:00Z"
	metadata["uid"], metadata["resourceVersion"] = fmt.Sprintf("00000000-0000-4000-8000-%012d", i), fmt.Sprint(1000+i)
	return live, nil
}

func manager(name, operation string, holds object) object {
	fields := fieldSet(holds)
	delete(fields, "f:apiVersion")
	delete(fields, "f:kind")
	return object{"manager": name, "operation": operation, "apiVersion": holds["apiVersion"], "time": "2025-01-01T00:00:00Z", "fieldsType": "FieldsV1", "fieldsV1": fields}
}

// fieldSet spells all the fields of a value as managedFields does.
func fieldSet(value any) object {
	set := object{}
	switch value := value.(type) {
	case object:
		for key, child := range value {
			set["f:"+key] = fieldSet(child)
		}
	case []any:
		for _, item := range value {
			if key := itemKey(item); key != "" {
				fields := fieldSet(item)
				fields["."], set["k:"+key] = object{}, fields
			}
		}
	}
	return set
}

// itemKey identifies an item of the keyed lists that these objects have.
func itemKey(item any) string {
	fields, _ := item.(object)
	for _, key := range []string{"containerPort", "port"} {
		if fields[key] != nil {
			return fmt.Sprintf(`{%q:%d,"protocol":"TCP"}`, key, fields[key])
		}
	}
	for _, key := range []string{"name", "type"} {
		if fields[key] != nil {
			return fmt.Sprintf(`{%q:%q}`, key, fields[key])
		}
	}
	return ""
}

func (a app) word() string { return fmt.Sprintf("w%x", a.random.Uint32()) }

func (a app) number(below int) int64 { return int64(1 + a.random.IntN(below)) }

func (a app) several(most int, item func() any) []any {
	items := make([]any, a.number(most))
	for i := range items {
		items[i] = item()
	}
	return items
}

func (a app) labels() object {
	return object{"app.kubernetes.io/name": a.name, "app.kubernetes.io/part-of": a.namespace}
}

func (a app) object(apiVersion, kind, key string, body any) object {
	return object{"apiVersion": apiVersion, "kind": kind, key: body, "metadata": object{"name": a.name, "namespace": a.namespace, "labels": a.labels()}}
}

func (a app) deployment() object {
	return a.object("apps/v1", "Deployment", "spec", object{
		"replicas": a.number(5),
		"selector": object{"matchLabels": a.labels()},
		"template": object{"metadata": object{"labels": a.labels()}, "spec": object{"containers": a.several(3, a.container)}},
	})
}

func (a app) container() any {
	port := 1024 + a.number(9000)
	return object{
		"name": a.word(), "image": "example.com/" + a.word() + ":1.0",
		"args":           a.several(5, func() any { return "--" + a.word() }),
		"env":            a.several(12, func() any { return object{"name": a.word(), "value": a.word()} }),
		"ports":          []any{object{"containerPort": port}},
		"readinessProbe": object{"httpGet": object{"path": "/" + a.word(), "port": port}},
		"resources":      object{"requests": object{"cpu": fmt.Sprint(a.number(999), "m"), "memory": fmt.Sprint(a.number(999), "Mi")}},
	}
}

func (a app) service() object {
	port := a.number(9000)
	return a.object("v1", "Service", "spec", object{"selector": a.labels(), "ports": a.several(3, func() any {
		port++
		return object{"name": a.word(), "port": port}
	})})
}

func (a app) configMap() object {
	data := object{}
	for range a.number(8) {
		data[a.word()] = fmt.Sprintln(a.several(20, func() any { return a.word() + " = " + a.word() + "\n" })...)
	}
	return a.object("v1", "ConfigMap", "data", data)
}

func (a app) role() object {
	return a.object("rbac.authorization.k8s.io/v1", "Role", "rules", a.several(6, func() any {
		return object{"apiGroups": []any{"example.com"}, "resources": a.several(4, func() any { return a.word() }), "verbs": []any{"get", "list", "watch"}}
	}))
}
