package main

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, text string) object {
	t.Helper()
	converted, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
	if err != nil {
		t.Fatal(err)
	}
	obj, err := decode(converted)
	if err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestConfineLeavesNothingToDial(t *testing.T) {
	const target = "{url: 'https://hooks.invalid', service: {namespace: default, name: a}}"
	for _, text := range []string{
		"kind: APIService, spec: " + target,
		"kind: AuditSink, spec: {webhook: {clientConfig: " + target + "}}",
		"kind: CustomResourceDefinition, spec: {conversion: {webhook: {clientConfig: " + target + "}}}",
		"kind: CustomResourceDefinition, spec: {conversion: {webhookClientConfig: " + target + "}}",
	} {
		obj := parse(t, text)
		confine(obj)
		if got := string(encode(obj)); !strings.Contains(got, `{"service":{"name":"a","namespace":"absent"}}`) {
			t.Errorf("only a Service that does not exist may be left, got %s", got)
		}
	}
}

func TestCausesAreReadBackFromHelmsText(t *testing.T) {
	causes := causesInText(`cannot patch "web" with kind Service: Service "web" is invalid: [spec.ports[0].name: Required value, ` +
		`spec.type: Unsupported value: "a": supported values: "ClusterIP", "NodePort"]`)
	if len(causes) != 2 || causes[0].Field != "spec.ports[0].name" || causes[0].Message != "Required value" || causes[1].Field != "spec.type" {
		t.Errorf("the causes are %+v, want one for the port's name and one for the type", causes)
	}
}

func TestDataFilesLoad(t *testing.T) {
	d, err := loadData()
	if err != nil {
		t.Fatal(err)
	}
	everyday := &trial{exchange: exchange{Desired: object{"apiVersion": "apps/v1"}}, subject: &subject{minor: 24}}
	for _, u := range d.unchecked {
		if u.Name == "" || u.Ceiling <= 0 || len(u.Match) == 0 {
			t.Errorf("the unchecked refusal %q needs a name, a ceiling and a pattern", u.Name)
		}
		for _, pattern := range u.Match {
			if (u.Versions == nil || u.holdsFor(everyday)) && pattern.MatchString("Deployment spec.replicas: Invalid value: -1: must be greater than or equal to 0") {
				t.Errorf("%s: %v excuses an everyday refusal", u.Name, pattern)
			}
		}
	}
}

func TestACauseOverItsCeilingFailsTheRun(t *testing.T) {
	rare := cause(2, "rare")
	for excused, want := range map[int]bool{slack + 20: true, slack + 21: false} {
		one, other := newTally(), newTally()
		for i := range 1000 {
			v := verdict{{outcome: agreedInSync}}
			other.add(&trial{}, v)
			if i < excused {
				v = verdict{{outcome: rare}}
			}
			one.add(&trial{}, v)
		}
		r := &report{}
		if r.summarize([]*tally{&one, &other}, false); r.passed != want {
			t.Errorf("with %d of a kind's 1000 cases under a ceiling of 2%%, passed is %t:\n%v", excused, r.passed, r)
		}
	}
}
