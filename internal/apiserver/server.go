// Package apiserver is a Kubernetes API server as a function: [Server.Write] says what
// a request would store, or why it would be refused. It knows nothing of deployers,
// rules or reports. Each step has a file here, and its tables a package below.
package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Server is what is known of a cluster's API server. It is safe for concurrent use.
type Server struct {
	Release release.Release
	Schemas *catalog.Set
	// CEL and Plugin may be nil. What they would check is then listed as unchecked.
	CEL    *custom.CEL
	Plugin admit.Plugin
	// Seen, which may be nil, returns the kinds that the server has answered with, as in "apps/v1/Deployment".
	Seen func() map[string]bool
}

// Write takes a request through the server's steps, as far as it asks for.
func (s *Server) Write(request Request) Response {
	w, stage := write{server: s, request: request}, request.Until
	if request.Verb == Delete {
		return stage.admit(w)
	}
	if stage != Predict {
		var isServed bool
		if w.response, isServed = stage.decode(w); !isServed {
			return w.response
		}
	}
	if !w.recall() {
		w.merge()
		w.fillDefaults()
		w.remember()
	}
	w.mutate()
	w.replayWebhooks()
	w.dropDisabled()
	w.prepare()
	if stage != Predict && w.response.Err == nil {
		w.response = stage.validate(w)
		w.response = stage.admit(w)
		w.response = stage.store(w)
	}
	return w.response
}

// write is one request on its way through the steps.
type write struct {
	server   *Server
	request  Request
	response Response
	// denials holds the refusals that admission has given.
	denials []admit.Denial
}

// old returns the stored object in canonical form, or nil for a create.
func (w *write) old() tree.Map { return w.request.Live.Canonical }

// fail keeps the first error.
func (w *write) fail(err error) {
	if w.response.Err == nil {
		w.response.Err = err
	}
}

// refuseIn records a refusal at a path into content.
func (w *write) refuseIn(content tree.Map, path paths.Path, reason Reason, message string) {
	if named, allowed := w.request.Observer.Name(path, content); reason != UnknownField || !allowed {
		w.refuse(named, reason, message)
	}
}

func (w *write) refuse(path paths.Path, reason Reason, message string) {
	w.response.Refusals = append(w.response.Refusals, Refusal{Path: path, Reason: reason, Message: message})
}

func (w *write) skipIn(content tree.Map, path paths.Path, message string) {
	named, _ := w.request.Observer.Name(path, content)
	w.skip(named, message)
}

func (w *write) skip(path paths.Path, message string) {
	w.response.Unchecked = append(w.response.Unchecked, Unchecked{path, message})
}
