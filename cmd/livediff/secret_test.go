package main

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/internal/command"
)

// In the texts below, TEXT, BASE64 and NUMBER stand for one side's secret, STALE
// for one that neither side has any more, and META for the usual metadata.
const (
	aSecret     = "apiVersion: v1\nkind: Secret\n"
	aConfigMap  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {META}\n"
	aWidget     = "apiVersion: example.com/v1\nkind: Widget\n"
	aDeployment = "apiVersion: apps/v1\nkind: Deployment\n"
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	failing     = "\nstatus: {conditions: [{type: Ready, status: 'False', reason: Failed, message: 'cannot log in to db://u:TEXT@host'}]}"
	maskedPods  = "\nspec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, " +
		"env: [{name: PW, value: TEXT}], args: [--password=TEXT]}], volumes: [{name: TEXT, typo: 1}]}}}"
)

const secretRules = `version: 1
rules:
- mask: ['..env[name=PW].value', .spec.password, ..token]
- {match: {kinds: [Gadget]}, mask: ['.status.conditions[*].message']}
health:
- match: {kinds: [Quoter]}
  verdicts:
  - Degraded: {field: .spec.password, isNot: ""}
`

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations:
            - {rule: "!has(self.password)", messageExpression: "'too weak: ' + self.password"}
            properties:
              password: {type: string, maxLength: 3, pattern: "^a$", enum: [a]}
`

// aLogin has fields that only its CRD calls passwords.
const aLogin = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: logins.example.com}
spec:
  group: example.com
  names: {kind: Login, plural: logins}
  scope: Namespaced
  versions:
  - {name: v0, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            properties:
              note: {type: string, enum: [a]}
              pin: &pin {type: string, format: password}
              'odd.name[*': *pin
              users: {type: array, items: {type: object, properties: {pin: *pin}}}
              byHost: {type: object, additionalProperties: *pin}
---
kind: Login
`

const quoting = "\nstatus: {conditions: [{type: Ready, status: 'False', reason: Failed, message: TEXT was refused}]}"

// declared holds objects that are Secrets or have a masked field, right and wrong.
// Their values are also looked for in other objects.
var declared = []string{
	aSecret + "metadata: {META}\ndata: {key: BASE64}",
	aSecret + "metadata: {META}\nstringData: {key: TEXT, file: \"a\\nTEXT\\n\"}",
	aSecret + "metadata: {META}\nimmutable: true\ntype: example.com/a\ndata: {key: BASE64}",
	aSecret + "metadata: {META, labels: {a: TEXT}, annotations: {a: 'was TEXT'}}\nstringData: {url: 'db://u:TEXT@host'}",
	aSecret + "metadata: {META}\ndata: {key: TEXT!}",
	aSecret + "metadata: {META}\ndata: TEXT",
	aSecret + "metadata: {META}\nstringData: [TEXT]",
	aSecret + "metadata: {META}\ndata: {key: {inner: TEXT}}",
	aSecret + "metadata: {META}\nstringData: {key: [{name: TEXT}]}",
	aSecret + "metadata: {META}\nstringdata: {key: TEXT}",
	aSecret + "metadata: {META}\nspec: {data: {key: BASE64}}",
	aSecret + "metadata: {META, stringData: {key: TEXT}}",
	aSecret + "metadata: {META}\nstringData: {user: a, password:TEXT}",
	aSecret + "metadata: {META}\nstringData: {password=TEXT, other=TEXT: {a: b}}",
	aSecret + "metadata: {META}\ndata: {'password TEXT': [a]}",
	"{apiVersion: v1, kind: Secret, metadata: {META}, password:TEXT}",
	"apiVersion: v1\nkind: Secrets\nmetadata: {META}\nstringData: {key: TEXT}",
	aConfigMap + `data: {users.json: ' [{"token": "TEXT"}]'}`,
	aConfigMap + "data: {app.yaml: 'token: TEXT'}",
	aWidget + "metadata: {META}\nspec: {password: TEXT, copy: {TEXT: 'is TEXT'}, list: [{name: TEXT, a: NUMBER}], token: NUMBER}" + failing,
	aWidget + "metadata: {META}\nspec: {password:TEXT}",
	"apiVersion: example.com/v1\nkind: Gadget\nmetadata: {META}\nspec: {password: TEXT}" + failing,
	"apiVersion: example.com/v1\nkind: Quoter\nmetadata: {META}\nspec: {password: TEXT}",
	aDeployment + "metadata: {META}" + maskedPods,
	aDeployment + `metadata: {META, annotations: {example.com/copy: '{"spec": {"template": {"spec": {"containers": [{"env": [{"name": "PW", "value": "STALE"}]}]}}}}'}}` + maskedPods,
	aConfigMap + "data: {app.yaml: \"db:\\n  token: TEXT\\n\", app.json: '{\"token\": \"TEXT\"}'}",
}

// undeclared holds the objects whose secret is found only where it stands.
var undeclared = []string{
	aSecret + "metadata: {META}\ndata: {key: NUMBER}\nstringData: {other: NUMBER}",
	aSecret + "metadata: [TEXT]\ndata: {key: BASE64}",
	aSecret + "metadata: {META, annotations: {" + lastApplied + `: '{"stringData": {"key": "TEXT"}}'}}`,
	aSecret + "metadata: {META, annotations: {" + lastApplied + `: '{"data": TEXT'}}`,
	aSecret + "metadata: {META}\nstringData: {key: *TEXT}",
	aSecret + "metadata: {META}\nstringData: {key: !!int TEXT}",
	aSecret + "metadata: {META}\nstringData: {key: \"TEXT}",
	aSecret + "metadata: {META}\nstringData: {key: TEXT, key: TEXT2}",
	"apiVersion: example.com/v1\nkind: Gadget\nmetadata: {META}\nspec: {a: 1}" + failing,
	aWidget + "metadata: {META}\nspec: {manifest: {kind: Secret, metadata: {name: a}, stringData: {a: TEXT, b:TEXT}}}" + failing,
	aWidget + "metadata: {META}\nspec: {patch: \"kind: Secret\\nstringData: {a: TEXT}\"}" + failing,
	aWidget + "metadata: {META}\nspec: {encoded: ENCODED}",
	aWidget + "metadata: {META}\nspec: {source: 'data:;base64,ENCODED', script: \"echo ENCODED | base64 -d\\n\"}",
	aWidget + "metadata: {META}\nspec: {manifest: {kind: Secret, metadata: {name: a}, stringData: {a: TEXT}}, url: 'db://u:TEXT@host'}",
	aWidget + "metadata: {META}\nobjects: [{kind: Secret, metadata: {name: a}, stringData: {a: TEXT}}]" + failing,
	aConfigMap + "data:\n  a: |\n    kind: ConfigMap\n    data: {a: NUMBER0}\n    ---\n    kind: \"Secret\"\n    metadata: {name: a}\n    data: {a: BASE64}\n",
	aConfigMap + `data: {a: '{"items": [{"data": {"a": "BASE64"}, "kind": "Secret"}]}'}`,
	aConfigMap + `data: {a: '{"text": "kind: Secret\nstringData:\n  a: TEXT\n"}'}`,
	aConfigMap + "data:\n  a: |\n    cat <<EOF | kubectl apply -f -\n    kind: Secret\n    stringData:\n      a: TEXT\n    EOF\n",
	aConfigMap + "data:\n  a: |\n    kind: Secret\n    metadata: {name: {{ .name }}}\n    stringData: {a: TEXT}\n",
	aConfigMap + "data:\n  a: |\n    a: b\n    # kind: Secret\n    # stringData: {a: TEXT}\n",
	aConfigMap + "data:\n  a: |\n    kind: Secret\n    stringData: {a: TEXT}\n    kind: ConfigMap\n",
	aConfigMap + "data:\n  a: |\n    kind: Secret\n    stringData: {a:TEXT}\n",
	aConfigMap + "data:\n  a: |\n    kind: SecretList\n    items:\n    - stringData: {a: TEXT}\n",
	aConfigMap + "data:\n  a: |\n    b: &k Secret\n    kind: *k\n    stringData: {a: TEXT}\n",
	aConfigMap + "data: {release: H4sIBASE64}",
	aConfigMap + "data:\n  db.passwd: TEXT\n  app.ini: |\n    apiKey = TEXT\n",
	aSecret + "metadata: {META, annotations: {kubernetes.io/change-cause: 'kubectl create secret generic a --from-literal=a=TEXT --record'}}",
	aDeployment + "metadata: {META}" + strings.NewReplacer("PW", "DB_PASSWORD", "--password=TEXT", "--token, TEXT", "name: TEXT", "name: v").Replace(maskedPods),
	aWidget + "metadata: {META}\nspec: {vars: [{name: A, value: b}, {name: A, value: c}, {name: API_KEY, value: TEXT}], db: {passphrase: NUMBER}}" + failing,
	aWidget + "metadata: {META}\nspec: {patches: [{target: {kind: Secret}, patch: '[{op: add, path: /data/a, value: BASE64}]'}]}",
	aWidget + "metadata: {META}\nspec: {patches: [{target: {kind: Secret}, patch: [{op: add, path: /data, value: {a: BASE64}}]}]}",
}

// echoes repeat a declared value in another object, or in the causes of its verdict.
var echoes = []string{
	"apiVersion: v1\nkind: ConfigMap\nmetadata: {META}\ndata: {TEXT: a, b: \"one\\nTEXT\\n\", c: '{\"a\": [\"TEXT\"]}'}\nbinaryData: {d: BASE64}",
	"apiVersion: v1\nkind: Service\nmetadata: {META, labels: {a: 'TEXT!'}}\nspec: {type: TEXT, TEXT: a, ports: [{name: TEXT, port: 0}]}",
	"apiVersion: example.com/v1\nkind: Database\nmetadata: {META}" + failing,
	"apiVersion: example.com/v1\nkind: Database\nmetadata: {META}" + strings.Replace(failing, "cannot", strings.Repeat("TEXT ", 99), 1),
	"apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {META}\nspec: {replicas: 1, template: {spec: {containers: [{name: c, image: 'TEXT:1'}]}}}\nstatus: {replicas: 1}\n---\n" +
		"apiVersion: v1\nkind: Pod\nmetadata: {name: p, namespace: shop, uid: p, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: echo, uid: echo, controller: true}]}\n" +
		"status: {phase: Failed, reason: Evicted, message: 'bad password TEXT'}\n---\n" +
		"apiVersion: v1\nkind: Event\nmetadata: {name: e, namespace: shop, uid: e}\ntype: Warning\nreason: Failed\nmessage: no login as TEXT\n" +
		"involvedObject: {apiVersion: v1, kind: Pod, name: p, namespace: shop, uid: p}",
}

// secretValue is a random secret of one of the usual shapes.
type secretValue struct{ text, number string }

func newSecretValue(random *rand.Rand) secretValue {
	alphabet := [...]string{"0123456789abcdef", "qrstuvwxyz0123456789", "ABCDEFGHJKMNPQRSTUVWXYZabcdefghijk0123456789"}[random.IntN(3)]
	text := []byte("f7")
	for range 10 + random.IntN(20) {
		text = append(text, alphabet[random.IntN(len(alphabet))])
	}
	return secretValue{string(text), fmt.Sprint(1e9 + random.Int64N(9e9))}
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func (v secretValue) manifest() string {
	return encode("kind: Secret\nstringData: {a: " + v.text + "}\n")
}

// showsIn also finds the start of a value, as in a message that was cut.
func (v secretValue) showsIn(output string) bool {
	output = strings.ReplaceAll(output, v.number+"0", "") // a public number
	for _, form := range []string{v.text[:8], encode(v.text)[:12], v.number, v.manifest()[36:52]} {
		if strings.Contains(output, form) {
			return true
		}
	}
	return false
}

func TestNoOutputShowsASecret(t *testing.T) {
	for i, holder := range append(declared[:len(declared):len(declared)], undeclared...) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(i), 0))
			echo := ""
			if i < len(declared) {
				echo = echoes[i%len(echoes)]
			}
			checkSecretStaysHidden(t, random, holder, echo)
		})
	}
}

func TestNoOutputShowsAPasswordOfACRD(t *testing.T) {
	// Nothing here may mark the value as a credential by itself.
	echo := echoes[0] + "\n---\napiVersion: example.com/v1\nkind: Database\nmetadata: {META}" + quoting
	for i, login := range []string{
		"v1\nmetadata: {META}\nspec: {pin: TEXT, note: is TEXT}" + quoting,
		"v1\nmetadata: {META}\nspec: {'odd.name[*': TEXT}" + quoting,
		"v1\nmetadata: {META, labels: {a: TEXT}}\nspec: {users: [{pin: TEXT}]}",
		"v1\nmetadata: {META}\nspec: {byHost: {a: TEXT}}" + quoting,
		"v1\nmetadata: {META, annotations: {example.com/copy: '{\"spec\": {\"pin\": \"STALE\"}}'}}\nspec: {pin: TEXT}",
		"v0\nmetadata: {META}\nspec: {pin: TEXT}" + quoting,
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			checkSecretStaysHidden(t, rand.New(rand.NewPCG(uint64(i), 0)), aLogin+"apiVersion: example.com/"+login, echo)
		})
	}
}

func checkSecretStaysHidden(t *testing.T, random *rand.Rand, holder, echo string) {
	folder, stale := t.TempDir(), newSecretValue(random)
	before, after := newSecretValue(random), newSecretValue(random)
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	side := func(file string, v secretValue, suffix string, stored bool) string {
		fill := func(text, name string) string {
			meta := "name: " + name + suffix + ", namespace: shop"
			if stored {
				meta += ", uid: " + name
			}
			return strings.NewReplacer("TEXT", v.text, "BASE64", encode(v.text), "NUMBER", v.number, "STALE", stale.text, "ENCODED", v.manifest(), "META", meta).Replace(text)
		}
		return write(file, fill(holder, "app-2b4c5d6f7g")+"\n---\n"+fill(echo, "echo"))
	}
	old, next, renamed := side("old.yaml", before, "", false), side("new.yaml", after, "", false), side("renamed.yaml", after, "h", false)
	live, later := side("live.yaml", before, "", true), side("later.yaml", after, "", true)
	other := write("other.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: other}}")
	config, crds := "--config="+write("rules.yaml", secretRules), "--crds="+write("crd.yaml", widgetCRD)

	runs := [][]string{{"normalize", live}, {"normalize", "-ojson", next}}
	for _, format := range cli.HealthFormats {
		runs = append(runs, []string{"health", "-o", format, live}, []string{"health", "--strict", "-o", format, live})
	}
	for _, args := range [][]string{
		{live, next}, {live, old}, {old, next}, {live, later}, {old, renamed}, {other, next}, {"--prune", live, other}, {"--strict", crds, live, next},
		{"--mode=server-side", live, next}, {"--deployer=helm", live, next}, {"--ignore=.data", "--ignore=.spec", live, next}, {"validate", crds, next},
	} {
		if args[0] != "validate" {
			args = append(args, "--explain")
		}
		// JSON has the most in it, and the others have views of their own.
		for _, format := range []string{"json", cli.Formats()[random.IntN(len(cli.Formats()))]} {
			runs = append(runs, append(args[:len(args):len(args)], "-o", format))
		}
	}
	run := func(args ...string) (shows bool, output string) {
		var out strings.Builder
		command.Livediff(cli.Console{Stdout: &out, Stderr: &out}, append(args, config))
		return before.showsIn(out.String()) || after.showsIn(out.String()) || stale.showsIn(out.String()), out.String()
	}
	for _, args := range runs {
		if shows, output := run(args...); shows || strings.Contains(output, "unknown flag") {
			t.Fatalf("livediff %s\nfor %s\nprints %s", strings.Join(args, " "), holder, output)
		}
	}
	shows, output := run("--show-secrets", "--explain", "-ojson", live, next)
	if !shows && !strings.Contains(output, "error: ") && !strings.Contains(holder, lastApplied) {
		t.Errorf("--show-secrets must show the value, or this test could not see a leak:\n%s", output)
	}
}
