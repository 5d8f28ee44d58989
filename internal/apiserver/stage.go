package apiserver

// Stage says how far a request is taken. It is an interface and not a number, so that a
// program which only predicts does not link the checks, which are over a megabyte.
type Stage interface {
	// decode reports whether the request gets as far as the merge.
	decode(*write) bool
	validate(*write)
	admit(*write)
	store(*write)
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

func (checks) decode(w *write) bool {
	if !w.isServed() {
		return false
	}
	w.decode()
	return true
}

func (checks) validate(w *write) {
	isReached := len(w.response.Refusals) == 0 && !w.response.BadKeys
	w.checkMerge()
	if w.validate(); isReached {
		w.response.IsInvalid = len(w.response.Refusals) > 0
	}
}

func (checks) admit(w *write) { w.admit() }

func (c checks) store(w *write) {
	if c.stores && len(w.response.Refusals) == 0 && w.response.Err == nil {
		w.response.Stored, w.response.Err = w.store()
	}
}
