package references

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// read makes the object shop/web from "APIVERSION KIND" and the rest of its YAML.
func read(t *testing.T, kind, rest string) object.Object {
	t.Helper()
	root := tree.Map{}
	if err := yaml.Unmarshal([]byte(rest), &root); err != nil {
		t.Fatal(err)
	}
	root["apiVersion"], root["kind"], _ = strings.Cut(kind, " ")
	o, err := object.Read(tree.With(tree.With(root, "web", "metadata", "name"), "shop", "metadata", "namespace"))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestOfPods(t *testing.T) {
	o := read(t, "v1 Pod", `
spec:
  serviceAccount: old
  priorityClassName: high
  runtimeClassName: gvisor
  imagePullSecrets: [{name: pull}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
  initContainers:
  - {name: init, envFrom: [{secretRef: {name: all, optional: true}}], volumeMounts: [{name: tls}]}
  containers:
  - name: app
    env: [{name: A, value: a}, {name: B, valueFrom: {configMapKeyRef: {name: settings, key: b}}}]
    volumeMounts: [{name: tls}, {name: mixed}, {name: disk}]
  volumes:
  - {name: tls, secret: {secretName: cert, items: [{key: tls.crt}]}}
  - {name: mixed, projected: {sources: [{configMap: {name: ca, optional: true}}]}}
  - {name: disk, csi: {nodePublishSecretRef: {name: login}}}
  - {name: unused, configMap: {name: spare}}
  - {name: data, persistentVolumeClaim: {claimName: data}}
`)
	want := []string{
		`serviceAccount ServiceAccount shop/old[] optional=false in "" at .spec.serviceAccount`,
		`priorityClass PriorityClass /high[] optional=false in "" at .spec.priorityClassName`,
		`runtimeClass RuntimeClass /gvisor[] optional=false in "" at .spec.runtimeClassName`,
		`imagePullSecret Secret shop/pull[] optional=true in "" at .spec.imagePullSecrets[name="pull"].name`,
		`resourceClaim ResourceClaimTemplate shop/one-gpu[] optional=false in "" at .spec.resourceClaims[name="gpu"].resourceClaimTemplateName`,
		`envFrom Secret shop/all[] optional=true in "init" at .spec.initContainers[name="init"].envFrom[0].secretRef.name`,
		`env ConfigMap shop/settings[b] optional=false in "app" at .spec.containers[name="app"].env[name="B"].valueFrom.configMapKeyRef.name`,
		`volume Secret shop/cert[] optional=false in "init" at .spec.volumes[name="tls"].secret.secretName`,
		`volume Secret shop/cert[tls.crt] optional=false in "init" at .spec.volumes[name="tls"].secret.secretName`,
		`volume ConfigMap shop/ca[] optional=true in "app" at .spec.volumes[name="mixed"].projected.sources[0].configMap.name`,
		`volume Secret shop/login[] optional=false in "app" at .spec.volumes[name="disk"].csi.nodePublishSecretRef.name`,
		`volume ConfigMap shop/spare[] optional=true in "" at .spec.volumes[name="unused"].configMap.name`,
		`volume PersistentVolumeClaim shop/data[] optional=false in "" at .spec.volumes[name="data"].persistentVolumeClaim.claimName`,
	}
	var got []string
	for _, r := range OfPods(o) {
		got = append(got, fmt.Sprintf("%s %s %s/%s[%s] optional=%t in %q at %s", r.Use, r.Kind, r.Namespace, r.Name, r.Key, r.Optional, r.Container, r.Path))
		if r.Path.Steps().Get(o.Root, paths.After) != r.Name || r.Key != "" && r.KeyPath.Steps().Get(o.Root, paths.After) != r.Key {
			t.Errorf("the paths of %v lead elsewhere", r)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestOfPodsFindsEachTemplate(t *testing.T) {
	for _, c := range []struct{ kind, rest, want string }{
		{"batch/v1 CronJob", `spec: {jobTemplate: {spec: {template: {spec: {serviceAccountName: a}}}}}`, ".spec.jobTemplate.spec.template.spec.serviceAccountName"},
		{"extensions/v1beta1 Deployment", `spec: {template: {spec: {serviceAccountName: a, serviceAccount: b}}}`, ".spec.template.spec.serviceAccountName"},
		{"apps/v1 StatefulSet", `spec: {volumeClaimTemplates: [{metadata: {name: d}}], template: {spec: {volumes: [{name: d, persistentVolumeClaim: {claimName: x}}]}}}`, ""},
		{"example.com/v1 Deployment", `spec: {template: {spec: {serviceAccountName: a}}}`, ""},
		{"v1 Pod", `spec: {containers: [7, {env: {a: b}, envFrom: [{secretRef: {name: [x], optional: {}}}]}], volumes: x}`, ""},
	} {
		got := ""
		for _, r := range OfPods(read(t, c.kind, c.rest)) {
			got += r.Path.String()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.kind, got, c.want)
		}
	}
}

func TestCreates(t *testing.T) {
	for _, c := range []struct {
		kind, rest, target string
		want               bool
	}{
		{"external-secrets.io/v1 ExternalSecret", `{}`, "Secret shop web", true},
		{"external-secrets.io/v1 ExternalSecret", `{}`, "Secret other web", false},
		{"external-secrets.io/v1 ExternalSecret", `spec: {target: {name: db}}`, "Secret shop db", true},
		{"external-secrets.io/v1 ExternalSecret", `spec: {target: {name: db}}`, "Secret shop web", false},
		{"external-secrets.io/v1 ExternalSecret", `spec: {target: {creationPolicy: None}}`, "Secret shop web", false},
		{"external-secrets.io/v1 ClusterExternalSecret", `spec: {externalSecretName: db}`, "Secret other db", true},
		{"bitnami.com/v1alpha1 SealedSecret", `spec: {encryptedData: {a: b}}`, "Secret shop web", true},
		{"cert-manager.io/v1 Certificate", `spec: {secretName: tls}`, "Secret shop tls", true},
		{"trust.cert-manager.io/v1alpha1 Bundle", `spec: {target: {configMap: {key: ca}}}`, "ConfigMap other web", true},
		{"trust.cert-manager.io/v1alpha1 Bundle", `spec: {target: {configMap: {key: ca}}}`, "Secret other web", false},
		{"networking.k8s.io/v1 Ingress", `spec: {tls: [{secretName: tls}]}`, "Secret shop tls", false},
		{"networking.k8s.io/v1 Ingress", `{metadata: {annotations: {cert-manager.io/issuer: a}}, spec: {tls: [{secretName: tls}]}}`, "Secret shop tls", true},
		{"postgresql.cnpg.io/v1 Cluster", `{}`, "Secret shop web-app", true},
		{"postgresql.cnpg.io/v1 Cluster", `{}`, "Secret shop website", false},
		{"rds.aws.upbound.io/v1beta1 Instance", `spec: {writeConnectionSecretToRef: {name: db, namespace: other}}`, "Secret other db", true},
		{"apps/v1 StatefulSet", `spec: {volumeClaimTemplates: [{metadata: {name: data}}]}`, "PersistentVolumeClaim shop data-web-0", true},
		{"v1 Namespace", `{}`, "ServiceAccount web default", true},
		{"v1 Secret", `type: kubernetes.io/service-account-token`, "Secret shop web", true},
		{"v1 Secret", `type: Opaque`, "Secret shop web", false},
	} {
		target := strings.Fields(c.target)
		id := object.ID{Kind: target[0], Namespace: target[1], Name: target[2]}
		if got := slices.ContainsFunc(Creates(read(t, c.kind, c.rest)), func(c Creation) bool { return c.Matches(id) }); got != c.want {
			t.Errorf("%s with %s creates %s: got %t", c.kind, c.rest, c.target, got)
		}
	}
}

func TestOf(t *testing.T) {
	for _, c := range []struct{ kind, rest, want string }{
		{"networking.k8s.io/v1 Ingress", `spec: {defaultBackend: {service: {name: a, port: {number: 80}}}, rules: [{http: {paths: [{backend: {service: {name: b, port: {name: http}}}}]}}]}`,
			"backend /Service shop/a:80, backend /Service shop/b:http"},
		{"gateway.networking.k8s.io/v1 HTTPRoute", `spec: {parentRefs: [{name: g, namespace: edge}], rules: [{backendRefs: [{name: a, port: 80, weight: 0}]}]}`,
			"backend /Service shop/a:80 optional, needed gateway.networking.k8s.io/Gateway edge/g"},
		{"admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", `webhooks: [{failurePolicy: Ignore, clientConfig: {service: {namespace: x, name: a}}}]`,
			"backend /Service x/a optional"},
		{"cert-manager.io/v1 Certificate", `spec: {secretName: out, issuerRef: {name: a}}`, "needed cert-manager.io/Issuer shop/a"},
		{"kustomize.toolkit.fluxcd.io/v1 Kustomization", `{spec: {dependsOn: [{name: a}]}, status: {inventory: {entries: [{id: _system__view_rbac.authorization.k8s.io_ClusterRole}, {id: x_a__Service}, {id: bad}]}}}`,
			"dependsOn kustomize.toolkit.fluxcd.io/Kustomization shop/a, deployed rbac.authorization.k8s.io/ClusterRole /system:view, deployed /Service x/a"},
		{"kustomize.toolkit.fluxcd.io/v1 Kustomization", `{spec: {kubeConfig: {}}, status: {inventory: {entries: [{id: x_a__Service}]}}}`, ""},
		{"argoproj.io/v1alpha1 Application", `status: {resources: [{version: v1, kind: Service, namespace: x, name: a}]}`, "deployed /Service x/a"},
		{"argoproj.io/v1alpha1 Application", `{spec: {destination: {name: far}}, status: {resources: [{kind: Service, name: a}]}}`, ""},
		{"apps/v1 Deployment", `metadata: {labels: {helm.toolkit.fluxcd.io/name: a, helm.toolkit.fluxcd.io/namespace: x}}`, "deployer helm.toolkit.fluxcd.io/HelmRelease x/a"},
		{"example.com/v1 Kiln", `spec: {auth: {passwordSecretRef: {name: a, key: k}}, cluster: {name: b}, from: [{apiVersion: x.io/v1, kind: Pit, name: c}], shelfName: d,
			title: e, ports: [{name: f, port: 1}], template: {fooRef: {name: g}}}`,
			"needed example.com?/Secret shop/a, needed example.com?/Cluster shop/b, needed x.io/Pit shop/c, needed example.com?/Shelf shop/d"},
	} {
		var got []string
		for _, r := range Of(read(t, c.kind, strings.ReplaceAll(c.rest, "\n\t\t\t", " ")), true) {
			if r.AnyGroup {
				r.Group += "?"
			}
			text := strings.TrimSuffix(fmt.Sprintf("%s %s/%s %s/%s:%s", r.Use, r.Group, r.Kind, r.Namespace, r.Name, r.Port), ":")
			if r.Optional {
				text += " optional"
			}
			got = append(got, text)
		}
		if text := strings.Join(got, ", "); text != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.kind, text, c.want)
		}
	}
}
