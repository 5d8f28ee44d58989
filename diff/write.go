package diff

import (
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/schema"
)

// Verb is the request that carries a [Write].
type Verb string

// The verbs. Send each under Options.FieldManager.
const (
	VerbNone   Verb = ""       // there is nothing to send
	VerbCreate Verb = "create" // POST Object
	VerbUpdate Verb = "update" // PUT Object
	VerbApply  Verb = "apply"  // apply Object server-side, and force conflicts
	VerbPatch  Verb = "patch"  // send Patch, a JSON merge patch, to the object that Object names
)

// Write is the one request that a controller is to send next.
//
// Object and Patch hold real values, a Secret's too. Printing a Write, or encoding it as
// JSON, leaves them out.
type Write struct {
	Verb Verb
	// Object is the caller's own: a client may decode the server's answer into it.
	Object *unstructured.Unstructured `json:"-"`
	Patch  []byte                     `json:"-"`
	// Refusals is why the server would refuse the write. It comes with [ErrRefused].
	Refusals []Refusal `json:",omitempty"`
	// Result is the comparison behind the write, with its changes and the object's health.
	Result *Result
}

// String returns the verb and the object, as in "patch Service shop/web".
func (w Write) String() string {
	if w.Verb == VerbNone || w.Result == nil {
		return "no write"
	}
	return string(w.Verb) + " " + w.Result.Key.String()
}

// GoString is String, so that %#v prints no Secret.
func (w Write) GoString() string { return w.String() }

// NextWrite tells a controller what to send to make live into desired. Both are as for
// [Differ.CompareTyped]. A live object that no server wrote, such as the empty one that
// a failed Get leaves, stands for an absent one.
//
// Options.Mode says how the controller writes, and Options.FieldManager under which name:
//
//	Mode                 absent       different
//	ServerSide           VerbApply    VerbApply; VerbPatch for what only Strict counts
//	Update, ClientSide   VerbCreate   VerbPatch
//	Put                  VerbCreate   VerbUpdate
//
// A write leaves what rules ignore as it is, and what Kubernetes itself would put back, such
// as a Deployment's revision. The server answers it with a conflict if the object has changed
// since live was read: read it again, and ask again. Once the writes have been sent, the verb
// is VerbNone. No write deletes an object.
//
// With an error, the verb is VerbNone. The error is [ErrRefused] if the server would refuse
// the write, [schema.ErrUnknown] for a custom kind without its CRD, and the result's own
// if that is Unknown.
func (d *Differ) NextWrite(desired, live runtime.Object) (Write, error) {
	wanted, found, err := d.convertPair(desired, live)
	switch {
	case err != nil:
		return Write{Result: unconverted(err)}, err
	case wanted == nil:
		return Write{}, errors.New("desired is nil, so there is nothing to write")
	case found != nil && !isFromCluster(found):
		found = nil
	}
	c := d.newCall()
	c.writes = true
	result, _ := c.comparePair(wanted, found) // its error is the result's
	if result.Err != nil || result.Status == Excluded {
		return Write{Result: result}, result.Err
	}
	var write Write
	err = guard.Run(func() (err error) { write, err = result.nextWrite(); return err })
	if write.Result = result; err == nil {
		return write, nil
	}
	if described := (*Error)(nil); !errors.As(err, &described) {
		err = d.describe(result.pair().conceal.secrets.Error(err), result)
	}
	return Write{Refusals: write.Refusals, Result: result}, err
}

// isFromCluster is also true of malformed metadata, which the comparison reports.
func isFromCluster(obj *unstructured.Unstructured) bool {
	read, _ := object.Read(obj.Object)
	return read.FromCluster() || (read.Metadata == nil && obj.Object["metadata"] != nil)
}

func (r *Result) nextWrite() (Write, error) {
	p := r.pair()
	if err := p.checkWriter(); err != nil || r.Status == InSync {
		return Write{}, err
	}
	if p.plan.Mode == deployer.ServerSide {
		// An apply cannot remove what others set, and may be refused because of it.
		write, err := r.applyWrite()
		needsPatch := errors.Is(err, errNoEffect) || (errors.Is(err, ErrRefused) && p.options().Strict)
		if r.Status == Missing || !needsPatch {
			return write, err
		}
	}
	if r.Status == Missing {
		return r.createWrite()
	}
	return r.updateWrite()
}

// checkWriter fails where writes might never end, or leave a removal undone. It does so
// on every call, so that the first run of a controller shows it.
func (p *pair) checkWriter() error {
	switch asked := p.call.evidence(nil, nil, nil, p.policy); {
	case asked.Mode == 0 || p.Manifests:
		return errors.New("set Options.Mode to how the controller writes: ServerSide, Update, Put or ClientSide")
	case p.plan.Tool != nil:
		return errors.New("set Options.FieldManager to a name of the controller's own, and leave Options.Deployer empty")
	case p.kind.Inferred:
		return fmt.Errorf("%s %s is %w, so its defaults cannot be told from changes: add its CRD to Options.Schemas", p.Desired.APIVersion, p.Kind, schema.ErrUnknown)
	case p.plan.AlwaysCreates:
		return errors.New("it has only a generateName, so each write would create another object: give it a name")
	}
	return nil
}

func (r *Result) createWrite() (Write, error) {
	manifest, err := r.Manifest()
	if err != nil {
		return Write{}, err
	}
	if refusals := r.Refusals(); len(refusals) > 0 {
		return Write{Refusals: refusals}, refusedError(refusals[0])
	}
	if r.pair().plan.Mode == deployer.ClientSide {
		manifest.Object = withRecordOf(manifest.Object, manifest.Object)
	}
	return Write{Verb: VerbCreate, Object: manifest}, nil
}

func (r *Result) applyWrite() (Write, error) {
	p := r.pair()
	manifest, err := r.Manifest()
	if err != nil {
		return Write{}, err
	}
	body := tree.With(manifest.Object, p.desired["apiVersion"], "apiVersion")
	refusals, err := p.tryApply(body)
	for len(refusals) > 0 && p.kind.Custom != nil {
		less := p.withoutNullsLeft(body, refusals)
		if tree.Equal(less, body) {
			break
		}
		body = less
		refusals, err = p.tryApply(body)
	}
	if err != nil {
		return Write{Refusals: refusals}, err
	}
	sent := unstructuredCopy(body)
	sent.SetAPIVersion(p.Desired.APIVersion)
	// The uid keeps the apply from creating an object that has been deleted since.
	sent.SetUID(types.UID(tree.GetString(p.Live.Metadata, "uid")))
	if sent.SetResourceVersion(r.ResourceVersion); r.Status == Missing {
		sent.SetResourceVersion(beforeAnyVersion)
	}
	return Write{Verb: VerbApply, Object: sent}, nil
}

// beforeAnyVersion is a resourceVersion that no object has. An apply that names it can only create.
const beforeAnyVersion = "1"

func (p *pair) tryApply(body tree.Map) ([]Refusal, error) {
	manifest, request := p.manifest, p.request(apiserver.Validate)
	manifest.Checked.Value, request.Manifest = body, &manifest
	return p.try(p.plan.Deploy(p.call.server, request).Response)
}

// withoutNullsLeft leaves out what an apply would store as null, which a CRD refuses: a Go
// type's nil, and a map or list that the manifest empties. The next apply adds the empty one.
func (p *pair) withoutNullsLeft(body tree.Map, refusals []Refusal) tree.Map {
	for _, refusal := range refusals {
		path := refusal.Path.steps()
		written := inManifest(path, body, p.kind.Root)
		if v := written.Get(body, paths.After); refusal.Reason == RefusedWrongType && len(written) == len(path) && tree.IsContainer(v) && tree.IsZero(v) {
			body = tree.GetMap(written.With(body, nil))
		}
	}
	return tree.GetMap(merge.WithoutNulls(body))
}

// updateWrite sends the prediction: whole, or as a patch.
func (r *Result) updateWrite() (Write, error) {
	p := r.pair()
	live, next, err := r.wholeObjects()
	if err != nil {
		return Write{}, err
	}
	request := p.putRequest(p.target())
	if p.plan.Mode == deployer.ClientSide {
		manifest, err := p.lessIgnored()
		if err != nil {
			return Write{}, err
		}
		next, request.Body = withRecordOf(next, manifest), withRecordOf(request.Body, manifest)
	}
	if refusals, err := p.try(p.call.server.Write(request)); err != nil {
		return Write{Refusals: refusals}, err
	}
	if p.plan.Mode == deployer.Put {
		return Write{Verb: VerbUpdate, Object: unstructuredCopy(tree.Without(next, object.LastAppliedKeys...))}, nil
	}
	// A JSON patch would fail where a Go type has made up an empty struct that the server lacks.
	unguarded := tree.Without(tree.Without(live, "metadata", "uid"), "metadata", "resourceVersion")
	patch, err := jsonpatch.CreateMergePatch(tree.AppendJSON(nil, unguarded), tree.AppendJSON(nil, next))
	if err != nil {
		return Write{}, fmt.Errorf("making a merge patch: %w", err)
	}
	return Write{Verb: VerbPatch, Object: unstructuredCopy(live), Patch: patch}, nil
}

func withRecordOf(obj, manifest tree.Map) tree.Map {
	return tree.With(obj, string(tree.AppendJSON(nil, manifest))+"\n", object.LastAppliedKeys...)
}

// putRequest stands for any request that leaves content, such as a patch.
func (p *pair) putRequest(content tree.Map) apiserver.Request {
	request := p.request(apiserver.Validate)
	request.Verb, request.Body, request.FieldValidation, request.FromGoType = apiserver.Put, content, apiserver.Ignore, true
	return request
}

var errNoEffect = errors.New("sending it would change nothing")

// try fails unless the server takes a write, and the write makes a change that counts.
func (p *pair) try(response apiserver.Response) ([]Refusal, error) {
	switch refusals := p.shown(response.Refusals); {
	case len(refusals) > 0:
		return refusals, refusedError(refusals[0])
	case response.Err != nil:
		return nil, response.Err
	case p.liveSource != nil && !p.changesAnything(tree.Without(response.Object, object.LastAppliedKeys...)):
		return nil, fmt.Errorf("the server undoes what differs, so %w", errNoEffect)
	}
	return nil, nil
}

func (p *pair) changesAnything(next tree.Map) bool {
	return len(p.fullConfig().Compare(p.live.Canonical, next).Changes) > 0
}
