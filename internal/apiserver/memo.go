package apiserver

import (
	"slices"
	"sync/atomic"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// Memo keeps the first merge, with its defaults, among one client's requests for one object. A
// request is sent once to be predicted and again to be validated, and those are most of its cost.
type Memo struct{ first atomic.Pointer[merged] }

type merged struct {
	live           *Live
	verb           Verb
	validation     FieldValidation
	body, original tree.Map
	adopts         func(*ownership.Entry) bool
	outcome        merge.Outcome
	formed         tree.Map
	findings       []canon.Finding
}

// Forget frees the merge, once no more requests are expected.
func (m *Memo) Forget() { m.first.Store(nil) }

func (r *Request) usesMemo() bool {
	return r.Memo != nil && !r.AsIntended && r.Removals == nil && r.Patched == nil && r.Live.TakesMerge()
}

// recall reports whether the memo has given the merge.
func (w *write) recall() bool {
	r := &w.request
	if !r.usesMemo() {
		return false
	}
	m := r.Memo.first.Load()
	if m == nil || m.live != r.Live || m.verb != r.Verb || m.validation != r.FieldValidation || (m.adopts == nil) != (r.Adopts == nil) {
		return false
	}
	for i := range r.Live.Managers {
		if entry := &r.Live.Managers[i]; m.adopts != nil && m.adopts(entry) != r.Adopts(entry) {
			return false
		}
	}
	if !tree.Equal(m.body, r.Body) || !tree.Equal(m.original, r.Original) {
		return false
	}
	w.response.Outcome, w.response.Requested, w.response.Findings = m.outcome, m.formed, m.findings
	return true
}

func (w *write) remember() {
	if r := &w.request; r.usesMemo() && w.response.Err == nil && r.Memo.first.Load() == nil {
		out := &w.response
		r.Memo.first.CompareAndSwap(nil, &merged{r.Live, r.Verb, r.FieldValidation, r.Body, r.Original, r.Adopts, out.Outcome, out.Requested, slices.Clip(out.Findings)})
	}
}
