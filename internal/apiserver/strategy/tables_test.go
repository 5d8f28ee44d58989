package strategy

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/internal/tree"
)

// generated is builtin.txt, read here because package catalog imports this one.
type generated struct {
	kinds  []string                       // type names
	fields map[string]map[string][]string // type name, field name: type and attributes
}

func readGenerated(t *testing.T) generated {
	t.Helper()
	text, err := os.ReadFile("../catalog/builtin.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := generated{fields: map[string]map[string][]string{}}
	var current map[string][]string
	for line := range strings.Lines(string(text)) {
		switch columns := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); {
		case columns[0] == "kind":
			all.kinds = append(all.kinds, withoutVariant(columns[4]))
		case columns[0] == "type":
			current = map[string][]string{}
			all.fields[columns[1]] = current
		case columns[0] == "" && len(columns) > 2:
			current[columns[1]] = columns[2:]
		}
	}
	return all
}

func withoutVariant(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return name
}

// servedBy returns the names that take their behaviour from one row of a table.
func servedBy[T any](names []string, groupName, row string, table map[string]T) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		versioned, inGroup := strings.CutPrefix(withoutVariant(name), groupName+"/")
		_, bare, _ := strings.Cut(versioned, ".")
		_, hasOwnRow := table[versioned]
		return !inGroup || versioned != row && (bare != row || hasOwnRow)
	})
}

func (g generated) typeNames() []string {
	var names []string
	for name := range g.fields {
		names = append(names, name)
	}
	return names
}

// typeAt returns the type of a dotted field, or "".
func (g generated) typeAt(name, field string) string {
	for key := range strings.SplitSeq(field, ".") {
		columns := g.fields[strings.TrimPrefix(name, "*")][key]
		if columns == nil {
			return ""
		}
		name = columns[0]
	}
	return name
}

func TestTypeTablesNameWhatExists(t *testing.T) {
	all := readGenerated(t)
	for groupName, tables := range groups() {
		for row, behaviour := range tables.types {
			names := servedBy(all.typeNames(), groupName, row, tables.types)
			if len(names) == 0 {
				t.Errorf("%s/%s is no type, so its row has no effect", groupName, row)
			}
			need := func(field, prefix string) {
				if !slices.ContainsFunc(names, func(name string) bool {
					found := all.typeAt(name, field)
					return found != "" && strings.HasPrefix(found, prefix)
				}) {
					t.Errorf("%s/%s has no field %s %s", groupName, row, field, prefix)
				}
			}
			for _, field := range behaviour.Unordered {
				need(field, "[]")
			}
			for _, field := range behaviour.Conditional {
				need(field, "")
			}
			for field, alias := range behaviour.Aliases {
				need(field, "")
				need(alias, "")
			}
		}
	}
}

func TestKindTablesNameWhatExists(t *testing.T) {
	all := readGenerated(t)
	for groupName, tables := range groups() {
		for row, behaviour := range tables.kinds {
			names := servedBy(all.kinds, groupName, row, tables.kinds)
			if len(names) == 0 {
				t.Errorf("%s/%s is no kind, so its row has no effect", groupName, row)
			}
			for _, name := range names {
				for _, field := range behaviour.fixed {
					if all.typeAt(name, field) == "" {
						t.Errorf("%s has no field %s to freeze", name, field)
					}
				}
			}
		}
	}
}

// trigger is a value that gets a conditional default.
type trigger struct {
	owner string // the enclosing type whose hook fills the field, if not the field's own
	value string
	path  string // of the filled field's parent in value; 0 is a list's first item
}

const rolling = "{type: RollingUpdate, rollingUpdate: {}}"

// triggers is keyed by Type.field or by Type.
var triggers = map[string]trigger{
	"CustomResourceDefinitionNames":         {value: "{kind: Lamp}"},
	"CustomResourceConversion":              {value: "{strategy: Webhook}"},
	"CustomResourceDefinitionSpec.version":  {value: "{versions: [{name: v1}]}"},
	"CustomResourceDefinitionSpec.versions": {value: "{version: v1}"},
	"DaemonSetUpdateStrategy":               {value: "{type: RollingUpdate}"},
	"DeploymentStrategy":                    {value: "{}"},
	"StatefulSetUpdateStrategy":             {value: "{}"},
	"RollingUpdateDaemonSet":                {"DaemonSetUpdateStrategy", rolling, "rollingUpdate"},
	"RollingUpdateDeployment":               {"DeploymentStrategy", rolling, "rollingUpdate"},
	"RollingUpdateStatefulSetStrategy":      {"StatefulSetUpdateStrategy", rolling, "rollingUpdate"},
	"DeploymentSpec":                        {"Deployment", labelledTemplate, "spec"},
	"StatefulSetSpec":                       {"StatefulSet", labelledTemplate, "spec"},
	"DaemonSetSpec":                         {"DaemonSet", labelledTemplate, "spec"},
	"ReplicaSetSpec":                        {"ReplicaSet", labelledTemplate, "spec"},
	"ReplicationControllerSpec":             {"ReplicationController", labelledTemplate, "spec"},
	"ObjectMeta":                            {"batch/v1.Job", labelledTemplate, "metadata"},
	"JobSpec":                               {"Job", "{}", "spec"},
	"Container":                             {value: "{}"},
	"EphemeralContainer":                    {value: "{}"},
	"ImageVolumeSource":                     {value: "{}"},
	"Volume":                                {value: "{name: scratch}"},
	"ContainerPort":                         {"Pod", "{spec: {hostNetwork: true, containers: [{ports: [{containerPort: 8080}]}]}}", "spec.containers.0.ports.0"},
	"ResourceRequirements":                  {"Pod", "{spec: {resources: {limits: {cpu: '2'}}, containers: [{resources: {limits: {cpu: '1'}}}]}}", "spec.containers.0.resources"},
	"PodSpec.serviceAccount":                {value: "{serviceAccountName: a}"},
	"PodSpec.serviceAccountName":            {value: "{serviceAccount: a}"},
	"LimitRangeItem":                        {value: "{type: Container, max: {cpu: '1'}}"},
	"ServicePort":                           {value: "{port: 8080}"},
	"ServiceSpec":                           {value: "{type: LoadBalancer, sessionAffinity: ClientIP, clusterIP: 10.0.0.1}"},
	"SessionAffinityConfig":                 {"ServiceSpec", "{sessionAffinity: ClientIP}", "sessionAffinityConfig"},
	"ClientIPConfig":                        {"ServiceSpec", "{sessionAffinity: ClientIP}", "sessionAffinityConfig.clientIP"},
	"NetworkPolicySpec":                     {value: "{}"},
	"Subject":                               {value: "{kind: User}"},
	"DeviceRequest":                         {value: "{deviceClassName: gpu}"},
	"DeviceSubRequest":                      {value: "{}"},
	"ExactDeviceRequest":                    {value: "{}"},
}

const labelledTemplate = "{spec: {template: {metadata: {labels: {app: a}}}}}"

// unfilled gives the reason for each conditional default that no hook fills.
var unfilled = map[string]string{
	"DeviceTaint.timeAdded":                           "it is the time of the request, so Update keeps live's",
	"CertificateSigningRequestSpec.signerName":        "it is chosen on creation, and updates keep the whole spec",
	"RollingUpdateStatefulSetStrategy.maxUnavailable": "it hangs on a feature gate, which Update reads off live",
}

func parse(t *testing.T, text string) tree.Map {
	t.Helper()
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	value, err := tree.ParseLike(string(asJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	return tree.GetMap(value)
}

func TestEveryConditionalDefaultIsAccountedFor(t *testing.T) {
	for name, fields := range readGenerated(t).fields {
		prefix, bare, _ := strings.Cut(withoutVariant(name), ".")
		for field, columns := range fields {
			if !slices.Contains(columns, "conditional") || unfilled[bare+"."+field] != "" {
				continue
			}
			found, ok := triggers[bare+"."+field]
			if !ok {
				found, ok = triggers[bare]
			}
			if !ok {
				t.Errorf("%s.%s is conditional: write its default and a trigger, or say why it is unfilled", name, field)
				continue
			}
			owner := found.owner
			if owner == "" {
				owner = bare
			}
			if !strings.Contains(owner, "/") {
				owner = prefix + "." + owner
			}
			t.Run(name+"."+field, func(t *testing.T) { checkFills(t, TypeOf(owner), found, field) })
		}
	}
}

func checkFills(t *testing.T, owner Type, found trigger, field string) {
	t.Helper()
	if owner.Default == nil {
		t.Fatal("no hook fills it")
	}
	input := parse(t, found.value)
	filled := owner.Default(input)
	var parent any = filled
	for key := range strings.FieldsFuncSeq(found.path, func(r rune) bool { return r == '.' }) {
		if key == "0" {
			parent = itemAt(parent, 0)
		} else {
			parent = tree.Get(parent, key)
		}
	}
	if tree.Get(parent, field) == nil {
		t.Errorf("not filled in %v", filled)
	}
	if !tree.Equal(input, parse(t, found.value)) {
		t.Error("the hook modified its input")
	}
	checkFree(t, filled, func() tree.Map { return owner.Default(filled) })
}

// checkFree holds a hook to the package's promise for an object that it has nothing to add to.
func checkFree(t *testing.T, want tree.Map, hook func() tree.Map) {
	t.Helper()
	if got := hook(); !tree.SameMap(got, want) {
		t.Errorf("got a new map %v, want the input %v itself", got, want)
	}
	if count := testing.AllocsPerRun(10, func() { hook() }); count > 0 {
		t.Errorf("%v allocations, want none", count)
	}
}

func TestAnUpdateThatChangesNothingIsFree(t *testing.T) {
	for kind, text := range map[string]string{
		"core/v1.Service": `{spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: true, externalTrafficPolicy: Local, healthCheckNodePort: 30001,
			clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, ports: [{port: 80, nodePort: 30000}]}}`,
		"core/v1.Pod":                            "{spec: {priority: 1000, tolerations: [{operator: Exists}]}}",
		"core/v1.Namespace":                      "{spec: {finalizers: [kubernetes]}}",
		"core/v1.Node":                           "{spec: {}}",
		"core/v1.PersistentVolumeClaim":          "{spec: {volumeName: a}}",
		"apps/v1.DaemonSet":                      "{metadata: {annotations: {deprecated.daemonset.template.generation: '3'}}}",
		"autoscaling/v1.HorizontalPodAutoscaler": "{metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[]'}}}",
		"discovery/v1.EndpointSlice":             "{endpoints: [{addresses: [10.0.0.1]}]}",
	} {
		t.Run(kind, func(t *testing.T) {
			live, update := parse(t, text), KindOf(kind).Update
			checkFree(t, live, func() tree.Map { return update(live, live) })
		})
	}
}

func TestLatestImages(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for image, want := range map[string]bool{
		"web":                           true,
		"web:latest":                    true,
		"example.com:5000/team/web":     true,
		"Example.com/web":               true,
		"[::1]:5000/web":                true,
		"web:latest" + digest:           true,
		"web:1":                         false,
		"example.com:5000/web:1":        false,
		"web" + digest:                  false,
		"web:latest@sha256:short":       false,
		"":                              false,
		"IMAGE":                         false,
		"${IMAGE}:latest":               false,
		"example.com/Team/web":          false,
		strings.Repeat("a", 64):         false,
		"a/" + strings.Repeat("x", 256): false,
		strings.Repeat("x", 247):        true,
		strings.Repeat("x", 248):        false,
	} {
		if got := isLatest(image); got != want {
			t.Errorf("isLatest(%q) = %v, want %v: it decides the pull policy", image, got, want)
		}
	}
}

func TestStringDataKeepsPlaceholdersRecognizable(t *testing.T) {
	got := foldStringData(parse(t, "{stringData: {plain: a, sops: 'ENC[a]', mask: '*** (after)', number: 1}}"))
	want := parse(t, "{data: {plain: YQ==, sops: 'ENC[a]', mask: '*** (after)'}, stringData: {number: 1}}")
	if !tree.Equal(got, want) {
		t.Errorf("got %v, want %v: only a real string is encoded", got, want)
	}
}
