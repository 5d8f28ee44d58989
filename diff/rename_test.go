package diff_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

// called builds an object whose text may hold its name as NAME.
func called(name, kind, text string) *object {
	return put(build(kind, strings.ReplaceAll(text, "NAME", name)), name, "metadata", "name")
}

func renamesOf(r *diff.Report) (out []string) {
	for _, rename := range r.Renames() {
		text := rename.From.Key.Name + ">" + rename.To.Key.Name
		for _, c := range rename.Changes {
			text += fmt.Sprintf(" %s=%v", c.Path, c.To)
		}
		out = append(out, text)
	}
	return out
}

func TestRenames(t *testing.T) {
	workload := func(name, image string) *object {
		return called(name, deployment, "spec: {replicas: 2, selector: {matchLabels: {app: NAME}}, template: {metadata: {labels: {app: NAME}}, "+
			"spec: {containers: [{name: app, image: "+image+"}]}}}")
	}
	file := func(name, lines string) *object { return called(name, configMap, `data: {file: "`+lines+`"}`) }
	claim := func(name string) *object {
		return called(name, "v1 PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
	}
	child := func(name string) *object {
		return put(called(name, pod, "spec: {containers: [{name: app, image: app}]}"), "web-", "metadata", "generateName")
	}
	for _, test := range []struct {
		reason    string
		old, next []*object
		want      []string
	}{
		{
			"a hash suffix pairs whatever the content", []*object{file("app-2b4cdfghkm", "a")}, []*object{file("app-t5678992bc", "b")},
			[]string{"app-2b4cdfghkm>app-t5678992bc .data.file=b"},
		},
		{
			"of several generations the closest is meant",
			[]*object{file("app-2222222222", "a,b"), file("app-4444444444", "c,d")}, []*object{file("app-5555555555", "c,e")},
			[]string{"app-4444444444>app-5555555555 .data.file=c,e"},
		},
		{"a word of ten letters is no hash", []*object{file("app-production", "a")}, []*object{file("app-monitoring", "b")}, nil},
		{
			"close content pairs under any name", []*object{file("old", `1\n2\n3\n4\n5\n6`)}, []*object{file("new", `1\n2\n3\n4\n5\n7`)},
			[]string{"old>new .data.file=1\n2\n3\n4\n5\n7"},
		},
		{"one equal value is too little", []*object{file("left", "true")}, []*object{file("right", "true")}, nil},
		{
			"labels may follow the name", []*object{workload("api", "shop")}, []*object{workload("backend", "shop")},
			[]string{"api>backend .spec.selector.matchLabels.app=backend .spec.template.metadata.labels.app=backend"},
		},
		{"shared defaults make no pair", []*object{workload("cache", "redis")}, []*object{workload("db", "postgres")}, nil},
		{"a claim's data is lost, whatever follows it", []*object{claim("data")}, []*object{claim("data-2")}, nil},
		{"a Pod's successor is no rename", []*object{child("web-abcde")}, []*object{child("web-fghij")}, nil},
		{
			"a move is no rename", []*object{file("app-2222222222", "a")},
			[]*object{put(file("app-4444444444", "a"), "elsewhere", "metadata", "namespace")}, nil,
		},
	} {
		r := newDiffer(diff.Options{Mode: diff.Manifests}).CompareAll(test.next, diff.View{Objects: test.old})
		expect(t, test.reason, test.want, renamesOf(r))
		for _, rename := range r.Renames() {
			expect(t, "the results keep their statuses", [2]diff.Status{diff.Extraneous, diff.Missing}, [2]diff.Status{rename.From.Status, rename.To.Status})
		}
	}
}

func TestRenameShowsOnlyTheAuthorsChanges(t *testing.T) {
	const spec = "selector: {app: web}, ports: [{port: 80, targetPort: 8080}]"
	live := withRecord(called("web", service, "spec: {clusterIP: 10.0.0.7, "+spec+"}"), called("web", service, "spec: {"+spec+"}"))
	r := newDiffer(diff.Options{Owns: func(*object) bool { return true }}).
		CompareAll([]*object{called("web-main", service, "spec: {"+spec+"}")}, diff.View{Objects: []*object{live}})
	expect(t, "an allocated address is no change", []string{"web>web-main"}, renamesOf(r))
}

func TestRenameMasksUnderEitherName(t *testing.T) {
	for _, masked := range []string{"app-2222222222", "app-4444444444"} {
		options := withRules("[{match: {names: [" + masked + "]}, mask: [.data.token]}]")
		options.Mode = diff.Manifests
		r := newDiffer(options).CompareAll([]*object{called("app-4444444444", configMap, "data: {token: c, level: d}")},
			diff.View{Objects: []*object{called("app-2222222222", configMap, "data: {token: a, level: b}")}})
		expect(t, "a mask for "+masked, []string{"app-2222222222>app-4444444444 .data.level=d .data.token=***"}, renamesOf(r))
	}
}

// halfRenamed reports on n objects, of which a quarter get a new hash suffix and
// a quarter a new prefix. All get a new label.
func halfRenamed(n int) *diff.Report {
	var sides [2][]*object
	for side, release := range []string{"bbbbbbbbbb", "cccccccccc"} {
		for i := range n {
			name := [...]string{"app%[1]d-%[2]s", "%[2]s-app%[1]d", "app%[1]d", "app%[1]d"}[i%4]
			sides[side] = append(sides[side], &object{Object: fields{
				"apiVersion": "v1", "kind": "ConfigMap",
				"metadata": fields{"name": fmt.Sprintf(name, i, release), "labels": fields{"release": release}},
				"data":     fields{"host": fmt.Sprint("db", i), "port": "5432", "user": "app", "level": release},
			}})
		}
	}
	return newDiffer(diff.Options{Mode: diff.Manifests}).CompareAll(sides[1], diff.View{Objects: sides[0]})
}

func TestRenamesAmongManyAlike(t *testing.T) {
	renames := halfRenamed(400).Renames()
	expect(t, "renames", 200, len(renames))
	for _, rename := range renames {
		expect(t, "the partner", strings.ReplaceAll(rename.From.Key.Name, "bbbbbbbbbb", "cccccccccc"), rename.To.Key.Name)
	}
}

// The time for an object should be about the same at both sizes.
func BenchmarkScaleRenames(b *testing.B) {
	for _, size := range []int{5000, 50000} {
		r := halfRenamed(size)
		b.Run(fmt.Sprint("find/", size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				expect(b, "renames", size/2, len(r.Renames()))
			}
		})
		b.Run(fmt.Sprint("find-group-and-write/", size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := report.Write(io.Discard, r, report.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
