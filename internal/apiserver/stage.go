package apiserver

// Stage says how far a request is taken. It is an interface and not a number, so that a
// program which only predicts does not link the checks, which are over a megabyte. Its
// methods take a copy, which keeps every request off the heap.
type Stage interface {
	// decode also reports whether the request gets as far as the merge.
	decode(write) (Response, bool)
	validate(write) Response
	admit(write) Response
	store(write) Response
	// Stores reports whether the stage is Store.
	Stores() bool
}

// The stages. Later ones cost more.
var (
	// Predict gives the object that the server would keep, if it accepted it.
	Predict Stage
	// Validate also finds why it would refuse.
	Validate Stage = checks{}
	// Store also writes the bookkeeping: managedFields, last-applied and the generation.
	Store Stage = checks{stores: true}
)

type checks struct{ stores bool }

func (c checks) Stores() bool { return c.stores }

func (checks) decode(w write) (_ Response, isServed bool) {
	if isServed = w.isServed(); isServed {
		w.decode()
	}
	return w.response, isServed
}

func (checks) validate(w write) Response {
	isReached := len(w.response.Refusals) == 0 && !w.response.BadKeys
	w.checkMerge()
	if w.validate(); isReached {
		w.response.IsInvalid = len(w.response.Refusals) > 0
	}
	return w.response
}

func (checks) admit(w write) Response {
	w.admit()
	return w.response
}

func (c checks) store(w write) Response {
	if c.stores && len(w.response.Refusals) == 0 && w.response.Err == nil {
		w.response.Stored, w.response.Err = w.store()
	}
	return w.response
}
