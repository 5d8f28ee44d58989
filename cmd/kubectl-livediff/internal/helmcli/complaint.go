package helmcli

import (
	"regexp"
	"strings"

	"github.com/livediff/livediff/internal/mask/credential"
	"github.com/livediff/livediff/internal/tree"
)

// quotedValue matches where Helm, or a library under it, quotes what a template or a manifest held.
var quotedValue = regexp.MustCompile(`(?s)(Invalid value: |unmarshal !!\w+ |invalid map key: |failed parsing --set\S* data: ).*`)

// withoutSecrets masks a message of Helm's. The chart's Secrets are not known, since it
// has not been rendered, so this hides quoted values, credentials, and those among args.
func withoutSecrets(text string, args []string) string {
	text = quotedValue.ReplaceAllString(text, "${1}"+tree.Masked+" (run helm itself to see the rest)")
	for _, arg := range args {
		for assignment := range strings.SplitSeq(arg, ",") {
			for rest := assignment; strings.Contains(rest, "="); {
				var name string
				name, rest, _ = strings.Cut(rest, "=")
				if credential.IsName(name[strings.LastIndex(name, ".")+1:]) && rest != "" {
					text = strings.ReplaceAll(text, rest, tree.Masked)
				}
			}
		}
	}
	masked := text
	for _, span := range credential.Find(text) {
		masked = strings.ReplaceAll(masked, text[span.From:span.To], tree.Masked)
	}
	return masked
}
