package apiserver

import "github.com/livediff/livediff/internal/apiserver/catalog"

// HasRemoved reports whether a built-in API version is past its last release. A server
// whose release is not known is taken to be a recent one.
func (s *Server) HasRemoved(apiVersion, kind string) bool {
	served, isBuiltin := catalog.FindServed(apiVersion, kind)
	return isBuiltin && served.IsRemovedIn(s.Release)
}
