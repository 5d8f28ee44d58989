package apiserver

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// mutate runs mutating admission, which sees the object with its defaults.
func (w *write) mutate() {
	if w.request.Cluster == nil || !w.isSent(w.response.Requested) {
		return
	}
	mutated, verdict := admit.Mutate(w.admissionRequest(w.response.Requested), w.server.Plugin)
	if !tree.SameMap(mutated, w.response.Requested) {
		w.response.Requested, _ = w.canonical(mutated, w.response.Requested)
	}
	if w.request.Until != Predict {
		w.hear(verdict)
	}
}

func (w *write) replayWebhooks() {
	if rewrite := w.request.Webhook; rewrite != nil && w.old() != nil {
		w.response.Requested, _ = w.canonical(rewrite(w.response.Requested), w.old())
	}
}

// MutatingWebhooks names those in the request's cluster that may see it, if it asks for next.
func (s *Server) MutatingWebhooks(request Request, next tree.Map) []string {
	w := write{server: s, request: request}
	return admit.Webhooks(w.admissionRequest(next), "MutatingWebhookConfiguration")
}

// admit runs validating admission, which a server reaches only with a valid object.
func (w *write) admit() {
	if w.request.Cluster != nil && len(w.response.Refusals) == len(w.denials) && w.isSent(w.response.Object) {
		w.hear(admit.Validate(w.admissionRequest(w.response.Object), w.server.Plugin))
	}
}

// isSent reports whether a request reaches the server. A client does not send a patch
// that changes nothing, but it cannot know that of an apply.
func (w *write) isSent(next tree.Map) bool {
	r := &w.request
	return r.Verb == Delete || (r.Verb == Apply && !r.Live.IsEarlier) || w.old() == nil || !tree.Equal(next, w.old())
}

func (w *write) admissionRequest(next tree.Map) *admit.Request {
	r := &w.request
	request := &admit.Request{Operation: admit.Update, Kind: r.Kind, Object: next, OldObject: w.old(), Cluster: r.Cluster, Release: w.server.Release}
	request.OldIsManifest = r.Live.IsEarlier && !r.Live.FromCluster()
	request.Sent, request.Live, request.SetsLastApplied = w.response.Merged, r.Live.Root, r.setsLastApplied()
	subject := next
	switch {
	case next == nil:
		request.Operation, subject = admit.Delete, w.old()
	case w.old() == nil:
		request.Operation = admit.Create
	}
	envelope, _ := object.Read(subject) // it has been read before
	request.ID, request.APIVersion, request.Resource = envelope.ID, envelope.APIVersion, r.Kind.Resource(envelope.Kind)
	if envelope.HasGeneratedName() {
		request.ID.Name = ""
	}
	if observer := r.Observer; observer != nil {
		request.HasMasked = func(obj tree.Map) bool { return !observer.Quotable(nil, obj)(nil) }
	}
	return request
}

func (w *write) hear(verdict admit.Verdict) {
	if len(w.response.Refusals) == 0 && len(verdict.Denials) > 0 {
		w.response.IsInvalid = verdict.Denials[0].IsInvalid
	}
	w.denials = append(w.denials, verdict.Denials...)
	for _, denial := range verdict.Denials {
		w.refuseIn(w.response.Requested, denial.Path, denial.Reason, denial.Message)
	}
	for _, doubt := range verdict.Doubts {
		w.skipIn(w.response.Requested, doubt.Path, doubt.Message)
	}
	for _, message := range verdict.Unchecked {
		w.skip(nil, message)
	}
}

func (w *write) isDenied(path paths.Path) bool {
	return slices.ContainsFunc(w.denials, func(denial admit.Denial) bool { return len(path) > 0 && denial.Path.Pointer() == path.Pointer() })
}
