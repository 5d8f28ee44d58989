package testserver

import (
	"strings"
	"testing"
)

func TestWebhookPluginsAreOffWhateverTheHelpSays(t *testing.T) {
	const want = "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook"
	for _, options := range []Options{{}, {Guarded: true}} {
		if got := strings.Join(versionFlags("", options), " "); !strings.Contains(got, want) {
			t.Errorf("the flags are %s, and must hold %s", got, want)
		}
	}
}
