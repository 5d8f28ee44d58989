package cel_test

import (
	"fmt"
	"strings"
	"testing"
)

func words(n int) (list []any) {
	for i := range n {
		list = append(list, fmt.Sprint("w", i))
	}
	return list
}

func page(rule string) tree {
	text := tree{"type": "string"}
	return withRule(tree{"type": "object", "properties": tree{"text": text, "words": tree{"type": "array", "items": text}}}, rule)
}

// costlyRules would each take gigabytes or minutes on a page of 100 kB.
var costlyRules = map[string]string{
	"replace":   "self.text.replace('x', self.text).size() > 0",
	"join":      "self.words.join(self.text).size() > 0",
	"format":    "'%s'.format([self.words.map(w, self.text)]).size() > 0",
	"sets":      "sets.contains(self.words, self.words)",
	"distinct":  "self.words.distinct().size() > 0",
	"flatten":   "self.words.map(w, self.words).flatten().size() > 0",
	"equality":  "self.words.map(w, self.words) == self.words.map(w, self.words)",
	"in":        "self.words.all(w, w in self.words)",
	"matches":   "self.text.matches(self.text)",
	"range":     "lists.range(size(self.text) * 100000).size() > 0",
	"doubling":  "[self.text]" + strings.Repeat(".map(s, s + s)", 30) + ".size() > 0",
	"two loops": "self.words.all(a, self.words.all(b, true))",
}

func TestACostlyRuleIsStopped(t *testing.T) {
	value := tree{"text": strings.Repeat("x", 100_000), "words": words(20_000)}
	for name, rule := range costlyRules {
		if got := judge(t, withSpec(t, page(rule)), value, nil); !strings.Contains(strings.Join(got, ""), "past the cost limit") {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestALongLoopWithinTheLimitIsJudged(t *testing.T) {
	expect(t, "all", judge(t, withSpec(t, page("self.words.all(w, w != 'w99999')")), tree{"words": words(100_000)}, nil), ".spec invalid", " unchecked: the manifest is too large")
}

func BenchmarkLimits(b *testing.B) {
	for _, times := range []int{1, 10} {
		value := tree{"text": strings.Repeat("x", 100_000*times), "words": words(10_000 * times)}
		for name, schema := range map[string]tree{
			"loop":    page("self.words.all(w, w != '')"),
			"exists":  page("!self.words.exists(w, w == '')"),
			"filter":  page("self.words.filter(w, w == '') == []"),
			"replace": page(costlyRules["replace"]),
			"sets":    page(costlyRules["sets"]),
			"enum": {"type": "object", "properties": tree{
				"text": tree{"type": "string"}, "words": tree{"type": "array", "items": tree{"type": "string", "enum": value["words"]}},
			}},
		} {
			b.Run(fmt.Sprintf("%s/%dx", name, times), func(b *testing.B) {
				options := withSpec(b, schema)
				b.ReportAllocs()
				for b.Loop() {
					judge(b, options, value, nil)
				}
			})
		}
	}
}
