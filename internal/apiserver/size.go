package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/tree"
)

const (
	maxRequestBytes = 3 << 20
	// usualStoredBytes is etcd's default limit, which a cluster may have raised.
	usualStoredBytes = 3 << 19
)

// checkSize refuses a request that the server would not read.
func (w *write) checkSize() {
	r := &w.request
	// Most manifests are spared the encoding.
	if canon.MaxExpansion*r.Manifest.Checked.Bytes < usualStoredBytes {
		return
	}
	whole := len(tree.AppendJSON(nil, r.Body))
	sent := whole
	if w.old() != nil && r.Verb != Apply && r.Verb != Put {
		sent -= len(tree.AppendJSON(nil, w.old())) // a patch has at least what is new
	}
	switch {
	case sent > maxRequestBytes:
		w.refuse(nil, TooLarge, "the request is larger than the 3 MiB that a server reads")
	case whole > usualStoredBytes:
		w.skip(nil, "the object may be larger than etcd stores, which is 1.5 MiB unless the cluster has raised that")
	}
}
