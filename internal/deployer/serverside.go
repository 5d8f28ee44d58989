package deployer

import (
	"fmt"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
)

// buildApply makes the request a server-side apply.
func (c *client) buildApply() {
	r := &c.request
	if r.Verb = apiserver.Apply; !r.Live.TakesMerge() {
		return
	}
	r.Adopts = c.plan.Holds
	if len(r.Live.Managers) == 0 {
		r.Original = c.released()
	}
	if !c.hasManagedRecord() && r.Original == nil {
		c.note(NoRecord, nil, "managedFields has no apply by "+c.plan.Manager+removalsUnseen)
	}
}

// hasManagedRecord reports whether managedFields says what we set last.
func (c *client) hasManagedRecord() (found bool) {
	live := c.request.Live
	for i := range live.Managers {
		entry := &live.Managers[i]
		if !c.plan.Holds(entry) {
			continue
		}
		found = found || entry.Fields != nil
		if entry.Manager == c.plan.Manager && entry.APIVersion != "" && entry.APIVersion != live.APIVersion {
			c.note(BadRecord, managedFieldsPath, fmt.Sprintf(
				"%s last applied %s, so the removal of a field that %s names otherwise goes unseen", entry.Manager, entry.APIVersion, live.APIVersion))
		}
	}
	return found
}

// heldOnlyBy returns a test of whether the chosen managers hold the whole list
// under some keys. Anyone else's write would have taken it over.
func heldOnlyBy(live *apiserver.Live, chosen func(*ownership.Entry) bool) func(keys []string) bool {
	return func(keys []string) (held bool) {
		for i := range live.Managers {
			if entry := &live.Managers[i]; entry.Fields.Under(keys...) != nil {
				if held = chosen(entry); !held {
					break
				}
			}
		}
		return held
	}
}
