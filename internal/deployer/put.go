package deployer

import "github.com/livediff/livediff/internal/apiserver"

// unnamedManager is the name under which the server records a client that gives none.
const unnamedManager = "unknown"

// buildPut sends the whole manifest, so whatever it lacks is gone unless the server
// keeps it. That needs no record.
func (c *client) buildPut() {
	r := &c.request
	r.Verb, r.LastApplied = apiserver.Put, apiserver.PassLastApplied
	if c.plan.KeepsClusterFields && r.Live.TakesMerge() {
		r.Body = withClusterFields(r.Body, r.Live.ID, r.Live.Canonical)
	}
	if c.plan.Tool == nil {
		r.FieldValidation = apiserver.Ignore // client-go does not ask for strict decoding
	}
}
