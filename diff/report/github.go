package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/livediff/livediff/internal/display"
)

// maxAnnotations is how many of one level GitHub shows for a step.
const maxAnnotations = 10

func writeGitHub(p printer, doc *document) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	counts := map[Level]int{}
	for _, f := range doc.annotations(sharedBlocks(doc.entries)) {
		counts[f.kind.level]++
		command := string(f.kind.level)
		if f.kind.level == LevelNote {
			command = "notice"
		}
		place := ""
		if isFile(f.position) {
			place = "file=" + property.Replace(display.Line(filepath.ToSlash(filepath.Clean(f.position.File)))) + ","
			if f.position.Line > 0 {
				place += fmt.Sprintf("line=%d,", f.position.Line)
			}
		}
		p.raw(fmt.Sprintf("::%s %stitle=%s::%s", command, place, property.Replace(display.Line(f.kind.description)), data.Replace(f.message)))
	}
	p.spans(doc.headline()...)
	for _, level := range levels {
		if n := counts[level]; n > maxAnnotations {
			p.raw(fmt.Sprintf("GitHub shows the first %d of %s, which are the gravest. This log has all.", maxAnnotations, display.Count(n, string(level))))
		}
	}
}
