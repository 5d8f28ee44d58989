package cli

import (
	"fmt"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/display"
)

// tell writes the inputs' notes, one line per distinct message, and then their errors.
func (c Console) tell(inputs ...input) {
	var messages []string
	places, seen := map[string][]string{}, map[manifest.Note]bool{}
	for _, in := range inputs {
		for _, note := range in.Notes {
			if seen[note] { // both sides may read one file
				continue
			}
			seen[note] = true
			if places[note.Message] == nil {
				messages = append(messages, note.Message)
			}
			places[note.Message] = append(places[note.Message], note.Position.String())
		}
	}
	for _, message := range messages {
		c.say("note", fmt.Sprintf("%s: %s", display.Some(places[message]), message))
	}
	for _, in := range inputs {
		c.Error(in.err)
	}
}
