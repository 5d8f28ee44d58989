package openapi

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Enum is the values that a schema allows.
type Enum struct {
	identities map[string]bool
	// Text lists the first of them, for a message.
	Text string
}

func readEnum(values []any) *Enum {
	if len(values) == 0 {
		return nil
	}
	const mostListed = 20
	enum := &Enum{identities: make(map[string]bool, len(values))}
	var listed []string
	for i, v := range values {
		text := string(tree.AppendJSON(nil, v))
		if enum.identities[text] = true; i < mostListed {
			listed = append(listed, text)
		}
	}
	if enum.Text = Brief(strings.Join(listed, ", ")); len(values) > mostListed {
		enum.Text += fmt.Sprintf(" and %d more", len(values)-mostListed)
	}
	return enum
}

// Has reports whether v is one of the values.
func (e *Enum) Has(v any) bool { return e.identities[Identity(v, nil)] }

// Brief shortens a CRD's text, which a message may repeat for each value of an object.
func Brief(text string) string {
	const mostBytes = 1000
	if len(text) <= mostBytes {
		return text
	}
	return strings.ToValidUTF8(text[:mostBytes], "") + "..."
}
