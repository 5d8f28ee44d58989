// Package golden shows golden-file tests of a Helm chart that makes up a password
// and a name. The example is in golden_test.go.
package golden

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"strconv"
	"strings"
	"text/template"
)

//go:embed chart/templates/web.yaml
var chart string

// Render stands in for "helm template ./chart --set image=...,password=...", so that
// the tests need no Helm.
func Render(image, password string) ([]byte, error) {
	parsed, err := template.New("chart").Funcs(template.FuncMap{
		"quote":        strconv.Quote,
		"lower":        strings.ToLower,
		"randAlphaNum": func(n int) string { return rand.Text()[:n] },
	}).Parse(chart)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, map[string]any{"Values": map[string]string{"image": image, "password": password}})
	return out.Bytes(), err
}
