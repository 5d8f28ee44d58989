package health

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/livediff/livediff/health/internal/rules"
)

const ruleHead = "version: 1\nhealth:\n- match: {}\n  verdicts:\n  - "

func mustParse(t *testing.T, text string) Func {
	t.Helper()
	judge, err := ParseRules("rules.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return judge
}

func TestEachFormOfTest(t *testing.T) {
	obj := build(t, "example.com/v1 Kiln", generation2+`spec: {heat: 900, label: {a.b/c: x}}, status: {
		phase: Firing, heat: 850, lit: true, notes: [], probes: [{name: top, heat: 990}, {name: low, heat: 700}],
		racks: {left: {conditions: [{type: Level, status: 'False'}]}},
		conditions: [{type: Hot, status: 'True', reason: Gas}, {type: Old, status: 'True', observedGeneration: 1}, {type: New, status: 'False', observedGeneration: 2}]}`)
	for test, want := range map[string]bool{
		`otherwise`:                     true,
		`{condition: Hot, is: True}`:    true,
		`{condition: Hot, isNot: True}`: false,
		`{condition: [Cold, "H*"], is: True, withReason: Gas}`:  true,
		`{condition: Hot, is: True, withReason: Wood}`:          false,
		`{condition: Cold, isNot: True}`:                        false,
		`{condition: Cold, exists: false}`:                      true,
		`{condition: Old, exists: true}`:                        false,
		`{field: .status.phase, is: [cooling, firing]}`:         true,
		`{field: /status/phase, is: "F?r*g"}`:                   true,
		`{field: .status.lit, is: True}`:                        true,
		`{field: .status.heat, is: 850}`:                        true,
		`{field: .status.absent, isNot: x}`:                     false,
		`{field: '.spec.label["a.b/c"]', is: x}`:                true,
		`{field: .status.notes, exists: true}`:                  false,
		`{field: .status.heat, lessThan: .spec.heat}`:           true,
		`{field: .status.heat, greaterThan: 850}`:               false,
		`{field: .status.absent, lessThan: 1}`:                  true,
		`{field: .status.heat, greaterThan: .spec.absent}`:      false,
		`{field: '.status.probes[*].heat', greaterThan: 900}`:   true,
		`{field: '.status.probes[1].heat', greaterThan: 900}`:   false,
		`{field: '.status.probes[name="low"].heat', is: 700}`:   true,
		`{field: .status.heat, differsFrom: .spec.heat}`:        true,
		`{field: .status.heat, differsFrom: .spec.absent}`:      false,
		`{not: {field: .status.lit, is: true}}`:                 false,
		`{any: [{field: .a, is: b}, {field: .kind, is: Kiln}]}`: true,
		`{all: [{field: .a, is: b}, {field: .kind, is: Kiln}]}`: false,

		`{anyItem: .status.racks, where: {condition: Level, is: False}}`:                                       true,
		`{anyItem: .status.probes, where: {all: [{field: .name, is: low}, {field: .heat, greaterThan: 900}]}}`: false,
	} {
		if _, got := mustParse(t, ruleHead+"Degraded: "+test)(obj); got != want {
			t.Errorf("%s: passed is %t, want %t", test, got, want)
		}
	}
}

func TestUserRules(t *testing.T) {
	judge := mustParse(t, `
version: 1
ignore: [left, to, the, loader]
health:
- match: {groups: "*.example.com", kinds: [Kiln]}
  verdicts:
  - Degraded: {field: .status.phase, is: Cracked}
    reason: Cracked
    message: "{.status.cracks} cracks {sic}"
  - Degraded: {field: .status.phase, is: Shattered}
    evenIfStale: true
  - Progressing: {field: .status.heat, lessThan: .spec.heat}
  - Healthy: {field: .status.phase, is: Bisque}
- match: {kinds: Urn}
  verdicts:
  - Healthy: {field: .status, is: Full}
- match: {groups: "", kinds: Secret}
  verdicts:
  - Degraded: {field: .data.password, is: "hunter*"}
  - Degraded: {field: .data.token, exists: true}
    message: "token {.data.token}"
`)
	checkVerdicts(t, map[string][]verdictCase{
		"pots.example.com/v1 Kiln": {
			{"the rule's own words", Degraded, "status: {phase: Cracked, cracks: 3}", "Cracked: 3 cracks {sic}"},
			{"words from the test", Progressing, "spec: {heat: 9}, status: {heat: 2}", ".status.heat is 2, less than .spec.heat, which is 9"},
			{"a rule cannot make a stale status healthy", Progressing, generation2 + "status: {observedGeneration: 1, phase: Bisque}", "StaleStatus"},
			{"an old failure", Progressing, generation2 + "status: {observedGeneration: 1, phase: Cracked}", "StaleStatus"},
			{"evenIfStale", Degraded, generation2 + "status: {observedGeneration: 1, phase: Shattered}", ""},
			{"with no test passed, the next layer decides", Healthy, "status: {phase: Ready}", ""},
			{"the wrong shape", Unknown, "spec: {heat: 9}, status: {heat: warm}", ".status.heat is a string, not a number"},
		},
		"example.org/v1 Urn":  {{"a rule can read a status of an unusual shape", Healthy, "status: Full", ""}},
		"example.org/v1 Kiln": {{"another group", Unknown, "status: {phase: Bisque}", ""}},
	}, judge)
	for _, body := range []string{"data: {password: hunter2, message: hunter2}", "data: {token: hunter2}", "data: {password: [hunter2]}"} {
		got := Assess(build(t, "v1 Secret", body), judge)
		if got.Basis != BasisCustom || strings.Contains(got.Reason+got.Message, "hunter2") {
			t.Errorf("a rule may judge a Secret but never quote it: got %+v", got)
		}
	}
}

func TestFilesWithoutRules(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "version: 1", "version: 1\nhealth:", "---\nversion: 1\nhealth: []\n---\n"} {
		if _, ok := mustParse(t, text)(build(t, "v1 Pod", "")); ok {
			t.Errorf("%q has no rules, so it must claim nothing", text)
		}
	}
}

func TestBadRulesAreRefusedWithTheirPosition(t *testing.T) {
	bomb := "version: 1\nt0: &t0 {field: .a, is: b}\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("t%d: &t%d {all: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*t%d, ", i-1), 9))
	}
	bomb += "health: [{match: {}, verdicts: [Healthy: *t11]}]"
	for text, want := range map[string]string{
		"health: []":                         `rules.yaml:1:1: "version: 1" is missing`,
		"version: 2":                         "rules.yaml:1:1: version must be 1",
		"- a":                                "rules.yaml:1:1: expected a map",
		"version: 1\n---\nversion: 1":        "rules.yaml:3:1: expected one YAML document",
		"version: 1\nhealth: {}":             "rules.yaml:2:1: health must be a list",
		"version: 1\nhealth: []\nhealth: []": "rules.yaml:3:1: a key is repeated",
		"version: 1\nhealth: [{match: {}}]":  "rules.yaml:2:10: a rule needs match and verdicts",
		"version: 1\nhealth: [{kind: a}]":    `rules.yaml:2:11: unknown key "kind" in health[0]`,
		"version: 1\nnote: *hunter2":         "rules.yaml:2:7: invalid YAML",
		"version: 1\nnote: hunter2: b: c":    "rules.yaml:2:1: invalid YAML",

		ruleHead + "Ready: otherwise":                                                   `rules.yaml:5:5: unknown key "Ready" in health[0].verdicts[0]`,
		ruleHead + "{Healthy: otherwise, Degraded: otherwise}":                          "rules.yaml:5:26: Degraded cannot stand beside Healthy",
		ruleHead + "Healthy: always":                                                    "rules.yaml:5:5: health[0].verdicts[0].Healthy must be a map",
		ruleHead + "Healthy: otherwise\n  - None: otherwise":                            "rules.yaml:6:5: nothing after otherwise",
		ruleHead + "Healthy: {condition: Ready}":                                        "rules.yaml:5:5: a condition test needs one of is, isNot, exists",
		ruleHead + "Healthy: {condition: Ready, lessThan: 1}":                           `rules.yaml:5:33: unknown key "lessThan" in health[0].verdicts[0].Healthy: expected one of condition,`,
		ruleHead + "Healthy: {field: status, is: a}":                                    "rules.yaml:5:15: bad path",
		ruleHead + "Healthy: {field: .a, is: []}":                                       "rules.yaml:5:26: health[0].verdicts[0].Healthy.is must be a list of one or more",
		ruleHead + "Healthy: {field: .a, is: }":                                         "is must be a string",
		ruleHead + "Healthy: {field: .a, exists: maybe}":                                "rules.yaml:5:26: health[0].verdicts[0].Healthy.exists must be true or false",
		ruleHead + "Healthy: {field: .a, lessThan: few}":                                "rules.yaml:5:26: a limit must be a number or a path",
		ruleHead + "Healthy: {anyItem: .a}":                                             "rules.yaml:5:5: anyItem needs where",
		ruleHead + "{Degraded: otherwise, message: '{.a'}":                              "rules.yaml:5:27: a path in a message has no closing",
		ruleHead + "{Healthy: otherwise, evenIfStale: true}":                            "a stale status cannot be Healthy",
		ruleHead + "Healthy: &loop {not: *loop}":                                        "a value that contains it",
		ruleHead + "Healthy: " + strings.Repeat("{not: ", 40) + strings.Repeat("}", 40): "nested more than 32 levels",
		ruleHead + "Healthy: " + strings.Repeat("{not: ", 50_000):                       "128 levels",

		bomb:                          "once its aliases are expanded",
		strings.Repeat("# \n", 2<<20): "rules.yaml: larger than 4 MiB",
	} {
		judge, err := ParseRules("rules.yaml", []byte(text))
		if judge != nil || err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.120q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestRulesInTheManualParse(t *testing.T) {
	page, err := os.ReadFile("../docs/health.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(page), "```yaml")[1:]
	if len(blocks) == 0 {
		t.Fatal("the manual shows no rules")
	}
	for _, block := range blocks {
		text, _, _ := strings.Cut(block, "```")
		mustParse(t, text)
	}
}

// A group's rules are found by its domain, so one in the wrong file would never run.
func TestEmbeddedRulesParseAndStayInTheirDomain(t *testing.T) {
	for domain, set := range embeddedRules(t) {
		if len(set) == 0 {
			t.Errorf("%s has no rules", domain)
		}
		for _, rule := range set {
			if len(rule.Groups) == 0 {
				t.Errorf("%s: a rule names no group", domain)
			}
			for _, group := range rule.Groups {
				if found, _ := rules.Embedded(strings.ReplaceAll(group, "*", "any")); len(found) == 0 || &found[0] != &set[0] {
					t.Errorf("%s: the group %s does not lead to this file", domain, group)
				}
			}
		}
	}
}

func embeddedRules(tb testing.TB) map[string]rules.Set {
	tb.Helper()
	sets := map[string]rules.Set{}
	for _, domain := range rules.Domains() {
		var err error
		if sets[domain], err = rules.Embedded(domain); err != nil {
			tb.Fatal(err)
		}
	}
	return sets
}
