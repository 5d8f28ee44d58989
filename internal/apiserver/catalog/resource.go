package catalog

import "strings"

// Resource returns the plural under which a server serves the kind of this name. Without
// a CRD that says it, it follows English as the built-in kinds do.
func (k *Kind) Resource(name string) string {
	if k.Plural != "" {
		return k.Plural
	}
	name = strings.ToLower(name)
	stem, endsInY := strings.CutSuffix(name, "y")
	switch {
	case name == "endpoints":
		return name
	case strings.HasSuffix(name, "s"):
		return name + "es"
	case endsInY && !strings.HasSuffix(stem, "a") && !strings.HasSuffix(stem, "e"):
		return stem + "ies"
	}
	return name + "s"
}
