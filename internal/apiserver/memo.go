package apiserver

import (
	"sync/atomic"

	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// Memo keeps the first merge among one client's requests for one object. A request is
// sent once to be predicted and again to be validated, and the merge is most of its cost.
type Memo struct{ first atomic.Pointer[merged] }

type merged struct {
	live           *Live
	verb           Verb
	body, original tree.Map
	adopts         func(*ownership.Entry) bool
	outcome        merge.Outcome
}

// Forget frees the merge, once no more requests are expected.
func (m *Memo) Forget() { m.first.Store(nil) }

// merge works for a nil Memo too.
func (m *Memo) merge(r *Request) merge.Outcome {
	if m == nil || r.AsIntended || !r.Live.TakesMerge() {
		return r.merge()
	}
	first := m.first.Load()
	if first != nil && first.isOf(r) {
		return first.outcome
	}
	outcome := r.merge()
	if first == nil {
		m.first.CompareAndSwap(nil, &merged{r.Live, r.Verb, r.Body, r.Original, r.Adopts, outcome})
	}
	return outcome
}

func (m *merged) isOf(r *Request) bool {
	if m.live != r.Live || m.verb != r.Verb || (m.adopts == nil) != (r.Adopts == nil) {
		return false
	}
	for i := range r.Live.Managers {
		if entry := &r.Live.Managers[i]; m.adopts != nil && m.adopts(entry) != r.Adopts(entry) {
			return false
		}
	}
	return tree.Equal(m.body, r.Body) && tree.Equal(m.original, r.Original)
}
