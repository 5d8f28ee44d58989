package manifest

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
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
	failures, remarks problems
	objects, lists    int
	// strangers counts the failures that do not resemble an object at all.
	strangers int
}

// problems keeps the first few of what may be millions.
type problems struct {
	listed []problem
	count  int
}

func (p *problems) add(at place, err error) {
	if p.count++; p.count <= maxListed {
		p.listed = append(p.listed, problem{at, err})
	}
}

// summary returns the listed problems, and one that counts the rest.
func (p *problems) summary(noun string) []problem {
	if p.count <= maxListed {
		return p.listed
	}
	return append(p.listed, problem{err: fmt.Errorf("%d more %s are not listed", p.count-maxListed, noun)})
}

func (l *loader) loadStream(src source, r io.Reader, size int64) {
	data, err := readLimited(r, size, l.opts.MaxStreamBytes)
	if err == nil {
		data, err = toText(data)
	}
	if err != nil {
		l.failFile(src.name, err)
		return
	}
	if src.knownAs != "" && holdsManifest(data) {
		src.knownAs = "" // a manifest after all, whose faults must show
	}
	s := stream{source: src, set: l.set}
	p := parser{budget: newAliasBudget(len(data), l.opts.MaxStreamBytes)}
	for doc := range p.documents(data) {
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
		l.note(p.at.in(s.name), p.err.Error())
	}
	for _, p := range s.failures.summary("errors") {
		l.fail(p.at.in(s.name), p.err)
	}
}

func (s *stream) addDocument(doc document) {
	if !s.accept(doc.parsed) {
		return
	}
	obj, isMap := doc.value.(map[string]any)
	switch {
	case doc.items != nil:
		s.addList(obj, doc.origin, doc.items)
	case doc.value == nil, isMap && len(obj) == 0:
	default:
		s.addValue(doc.value, doc.origin)
	}
}

// accept records the problems of t and reports whether it has a value.
func (s *stream) accept(t parsed) bool {
	if t.failure != nil {
		s.failures.add(t.failure.at, t.failure.err)
		return false
	}
	for _, remark := range t.remarks {
		if obj, _ := t.value.(map[string]any); !wasStored(obj) || !errors.Is(remark.err, errHelmAction) {
			s.remarks.add(remark.at, remark.err)
		}
	}
	return true
}

// addList adds the items of a List, or of a bare array if list is nil.
func (s *stream) addList(list map[string]any, from origin, items []parsed) {
	if list != nil {
		s.lists++
		s.set.absence = s.set.absence || len(items) == 0
	} else if len(items) == 0 {
		s.reject(from.at, errNotObject)
	}
	if isSet(metadata(list)["continue"]) {
		s.remarks.add(from.at, errOnePage)
	}
	for _, item := range items {
		if s.accept(item) {
			inheritType(item.value, list)
			s.addValue(item.value, item.origin)
		}
	}
}

func (s *stream) addValue(value any, from origin) {
	obj, _ := value.(map[string]any)
	if what := toolDocument(obj); what != "" {
		s.remarks.add(from.at, errors.New("skipped: "+what))
		return
	}
	if s.knownAs != "" && metadata(obj) == nil && !isList(obj) {
		s.reject(from.at, errNotObject) // a chart's values may set kind and apiVersion
		return
	}
	if isList(obj) {
		s.addUncutList(obj, from)
		return
	}
	if pointer, err := checkObject(obj); err != nil {
		s.reject(from.locate(pointer), err)
		return
	}
	u := &unstructured.Unstructured{Object: obj}
	from.file = s.name
	s.set.Objects = append(s.set.Objects, u)
	s.set.origins[u] = from
	s.objects++
}

// addUncutList adds a List that was parsed as one value, such as one within another.
func (s *stream) addUncutList(list map[string]any, from origin) {
	values, ok := list["items"].([]any)
	if !ok && list["items"] != nil {
		s.reject(from.locate("/items"), errItems)
		return
	}
	items := make([]parsed, len(values))
	for i, value := range values {
		items[i] = parsed{value: value, origin: from.descend("/items/" + strconv.Itoa(i))}
	}
	s.addList(list, from, items)
}

func (s *stream) reject(at place, err error) {
	if errors.Is(err, errNotObject) {
		s.strangers++
	}
	s.failures.add(at, err)
}
