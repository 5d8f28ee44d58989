package catalog

import (
	_ "embed"
	"sync"
)

// statusText has the format of builtinText. Only queries read it, since no deploy writes status.
//
//go:embed builtin_status.txt
var statusText string

var statuses struct {
	sync.Once
	*library
}

// StatusOf returns the type of a built-in kind's status. It has no fields if they are not known.
func StatusOf(apiVersion, kind string) *Type {
	// Unlike sync.OnceValue, this lets the linker drop the text from a program that never asks.
	statuses.Do(func() { statuses.library = newLibrary(statusText) })
	if found := statuses.kind(apiVersion, kind); found != nil {
		return found.Root
	}
	return &Type{Form: Struct, Def: &Fields{}}
}
