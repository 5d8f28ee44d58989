package manifest

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/document"
)

// source is what is known of a stream before it is read.
type source struct {
	name string
	// found is true of a file met in a folder, which need not be a manifest.
	found bool
	// knownAs says what a file of this name is, unless it holds objects after all.
	knownAs string
	// kubectlDiff is true of a file that kubectl diff wrote.
	kubectlDiff bool
}

var errOnePage = errors.New("the List is one page of a longer answer, so objects are missing from it")

// stream sorts the documents of one source into objects, failures and remarks.
type stream struct {
	source
	set               *Set
	schemas           *Schemas
	failures, remarks problems
	objects, lists    int
	// strangers counts the failures that do not resemble an object at all.
	strangers int
	// sourceLines and list tell where in a Helm chart the object that is being added stands.
	sourceLines []sourceLine
	list        map[string]any
}

// maxListed is how many errors, and how many notes, one stream lists. The rest are counted.
const maxListed = 100

// problems keeps the first few of what may be millions.
type problems struct {
	listed []document.Problem
	count  int
}

func (p *problems) add(at document.Place, err error) {
	if p.count++; p.count <= maxListed {
		p.listed = append(p.listed, document.Problem{At: at, Err: err})
	}
}

// summary returns the listed problems, and one that counts the rest.
func (p *problems) summary(noun string) []document.Problem {
	if p.count <= maxListed {
		return p.listed
	}
	return append(p.listed, document.Problem{Err: fmt.Errorf("%d more %s are not listed", p.count-maxListed, noun)})
}

func (l *loader) loadStream(src source, r io.Reader, size int64) {
	text, err := document.ReadText(r, size, l.opts.MaxStreamBytes)
	if err != nil {
		l.failFile(src.name, err)
		return
	}
	if src.knownAs != "" && document.HoldsManifest(text) {
		src.knownAs = "" // a manifest after all, whose faults must show
	}
	s := stream{source: src, set: l.set, schemas: l.schemas, sourceLines: findSourceLines(text)}
	for doc := range l.reader.Documents(text) {
		s.addDocument(doc)
	}
	l.report(&s)
}

func (l *loader) report(s *stream) {
	file := diff.Position{File: s.name}
	if s.objects+s.lists == 0 {
		switch empty := s.failures.count+s.remarks.count == 0; {
		case empty && s.kubectlDiff:
			l.set.absence = true
			return
		case empty:
			l.note(file, "skipped: it is empty")
			return
		case s.knownAs != "":
			l.note(file, "skipped: "+s.knownAs)
			return
		case s.found && s.strangers > 0 && s.strangers == s.failures.count:
			l.note(file, "skipped: it holds no Kubernetes object")
			return
		}
	}
	for _, p := range s.remarks.summary("notes") {
		l.note(position(s.name, p.At), p.Err.Error())
	}
	for _, p := range s.failures.summary("errors") {
		l.fail(position(s.name, p.At), p.Err)
	}
}

func (s *stream) addDocument(doc document.Parsed) {
	if !s.accept(doc) {
		return
	}
	obj, isMap := doc.Value.(map[string]any)
	switch {
	case doc.Items != nil:
		s.addList(obj, doc.Origin, doc.Items)
	case doc.Value == nil, isMap && len(obj) == 0:
	default:
		s.addValue(doc.Value, doc.Origin)
	}
}

// accept records the problems of t and reports whether it has a value.
func (s *stream) accept(t document.Parsed) bool {
	if t.Failure != nil {
		s.failures.add(t.Failure.At, t.Failure.Err)
		return false
	}
	for _, remark := range t.Remarks {
		if obj, _ := t.Value.(map[string]any); !wasStored(obj) || !errors.Is(remark.Err, document.ErrHelmAction) {
			s.remarks.add(remark.At, remark.Err)
		}
	}
	return true
}

// addList adds the items of a List, or of a bare array if list is nil.
func (s *stream) addList(list map[string]any, from document.Origin, items []document.Parsed) {
	if list != nil {
		s.lists++
		s.set.absence = s.set.absence || len(items) == 0
	} else if len(items) == 0 {
		s.reject(from.At, errNotObject)
	}
	if coverage := list[coverageKey]; coverage != nil {
		if err := s.set.addCoverage(coverage); err != nil {
			s.failures.add(from.At, err)
		}
	}
	if isSet(metadata(list)["continue"]) {
		s.remarks.add(from.At, errOnePage)
	}
	if s.list == nil {
		s.list = list
		defer func() { s.list = nil }()
	}
	for _, item := range items {
		if s.accept(item) {
			s.addValue(withListType(item.Value, list), item.Origin)
		}
	}
}

func (s *stream) addValue(value any, from document.Origin) {
	obj, _ := value.(map[string]any)
	if s.schemas != nil && hasAny(obj, "openapi", "swagger", "paths") && !hasAny(obj, "kind") {
		if err := s.schemas.addOpenAPI(s.name, obj); err != nil {
			s.failures.add(from.At, err)
		}
		s.objects++
		return
	}
	if what := toolDocument(obj); what != "" {
		s.remarks.add(from.At, errors.New("skipped: "+what))
		return
	}
	if s.knownAs != "" && metadata(obj) == nil && !document.IsList(obj) {
		s.reject(from.At, errNotObject) // a chart's values may set kind and apiVersion
		return
	}
	if document.IsList(obj) {
		s.addUncutList(obj, from)
		return
	}
	if pointer, err := checkObject(obj); err != nil {
		s.reject(from.Descend(pointer).At, err)
		return
	}
	u := &unstructured.Unstructured{Object: obj}
	s.set.Objects = append(s.set.Objects, u)
	s.set.origins[u] = origin{file: s.name, Origin: from, chart: s.chartSource(obj, from.At)}
	s.objects++
}

// addUncutList adds a List that was parsed as one value, such as one within another.
func (s *stream) addUncutList(list map[string]any, from document.Origin) {
	values, ok := list["items"].([]any)
	if !ok && list["items"] != nil {
		s.reject(from.Descend("/items").At, errItems)
		return
	}
	items := make([]document.Parsed, len(values))
	for i, value := range values {
		items[i] = document.Parsed{Value: value, Origin: from.Descend("/items/" + strconv.Itoa(i))}
	}
	s.addList(list, from, items)
}

func (s *stream) reject(at document.Place, err error) {
	if errors.Is(err, errNotObject) {
		s.strangers++
	}
	s.failures.add(at, err)
}
