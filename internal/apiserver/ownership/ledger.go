package ownership

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/livediff/livediff/internal/tree"
)

// BeforeFirstApply is given all fields of an untracked object on its first apply.
const BeforeFirstApply = "before-first-apply"

// Ledger is managedFields in a form that can be changed.
type Ledger struct {
	accounts []account
}

type account struct {
	Entry
	held *fieldpath.Set
}

// NewLedger parses the entries' field sets.
func NewLedger(entries []Entry) (*Ledger, error) {
	ledger := &Ledger{}
	for _, entry := range entries {
		held, err := entry.Fields.Set()
		if err != nil {
			return nil, err
		}
		ledger.accounts = append(ledger.accounts, account{entry, held})
	}
	return ledger, nil
}

// Update records a write that is no apply: its manager takes what it changes.
func (l *Ledger) Update(by Entry, delta Delta) {
	l.release(delta)
	if !delta.Set.Empty() {
		ours := l.open(by)
		ours.held, ours.Time = ours.held.Union(delta.Set), ""
	}
}

// Apply records a server-side apply, whose manager holds just what it applied.
func (l *Ledger) Apply(by Entry, applied *fieldpath.Set, delta Delta) {
	changed := !l.open(by).held.Equals(applied) || !delta.Set.Empty() || !delta.Removed.Empty()
	l.release(delta)
	ours := l.open(by)
	if ours.held, ours.APIVersion = applied, by.APIVersion; changed {
		ours.Time = ""
	}
}

// Adopt deletes the chosen entries, except heir's own, which the next apply replaces.
func (l *Ledger) Adopt(heir Entry, chosen func(*Entry) bool) {
	l.accounts = slices.DeleteFunc(l.accounts, func(a account) bool { return chosen(&a.Entry) && !a.isOf(heir) })
}

func (l *Ledger) release(delta Delta) {
	for i := range l.accounts {
		l.accounts[i].held = l.accounts[i].held.Difference(delta.Set).Difference(delta.Removed)
	}
}

// isOf matches as the server does, which has one Update entry per API version.
func (a *account) isOf(e Entry) bool {
	return a.Manager == e.Manager && a.IsApply == e.IsApply && a.Subresource == e.Subresource && (e.IsApply || a.APIVersion == e.APIVersion)
}

func (l *Ledger) open(e Entry) *account {
	i := slices.IndexFunc(l.accounts, func(a account) bool { return a.isOf(e) })
	if i < 0 {
		i, l.accounts = len(l.accounts), append(l.accounts, account{e, fieldpath.NewSet()})
	}
	return &l.accounts[i]
}

// ManagedFields returns the list that an object holds, in the server's order, or
// nil if nobody holds anything. An entry that changed has no time.
func (l *Ledger) ManagedFields() (any, error) {
	accounts := slices.DeleteFunc(slices.Clone(l.accounts), func(a account) bool { return a.held.Empty() })
	if len(accounts) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(accounts, func(a, b account) int {
		return cmp.Or(strings.Compare(a.operation(), b.operation()), CompareTimes(a.Time, b.Time), strings.Compare(a.Manager, b.Manager))
	})
	list := make([]any, len(accounts))
	for i, a := range accounts {
		fields, err := NodeOf(a.held)
		if err != nil {
			return nil, err
		}
		entry := tree.Map{"manager": a.Manager, "operation": a.operation(), "apiVersion": a.APIVersion, "fieldsType": "FieldsV1", "fieldsV1": tree.Map(fields)}
		if a.Time != "" {
			entry["time"] = a.Time
		}
		if a.Subresource != "" {
			entry["subresource"] = a.Subresource
		}
		list[i] = entry
	}
	return list, nil
}

func (e *Entry) operation() string {
	if e.IsApply {
		return "Apply"
	}
	return "Update"
}
