package references

import (
	"cmp"
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// row is a place where a kind keeps references.
type row struct {
	// at is dotted, with * for each item of a list. It holds a name, or a map with one.
	at  string
	use Use
	// target is the kind meant, unless the reference gives its own.
	target groupKind
}

const (
	certManager = "cert-manager.io"
	fluxHelm    = "helm.toolkit.fluxcd.io"
	fluxSource  = "source.toolkit.fluxcd.io"
	fluxSync    = "kustomize.toolkit.fluxcd.io"
	gatewayAPI  = "gateway.networking.k8s.io"
)

var (
	secret  = groupKind{"", "Secret"}
	service = groupKind{"", "Service"}

	issuedRows = []row{{"spec.issuerRef", Needed, groupKind{certManager, "Issuer"}}}
	routeRows  = []row{
		{"spec.rules.*.backendRefs.*", Backend, service},
		{"spec.parentRefs.*", Needed, groupKind{gatewayAPI, "Gateway"}},
	}
	webhookRows = []row{{"webhooks.*.clientConfig.service", Backend, service}}
)

var rows = map[groupKind][]row{
	{"", "PersistentVolumeClaim"}:                                      {{"spec.volumeName", Needed, groupKind{"", "PersistentVolume"}}, {"spec.dataSource", Needed, groupKind{}}},
	{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}:   webhookRows,
	{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"}: webhookRows,
	{"apiextensions.k8s.io", "CustomResourceDefinition"}:               {{"spec.conversion.webhook.clientConfig.service", Backend, service}},
	{"apiregistration.k8s.io", "APIService"}:                           {{"spec.service", Backend, service}},
	{"autoscaling", "HorizontalPodAutoscaler"}:                         {{"spec.scaleTargetRef", Needed, groupKind{"apps", "Deployment"}}},
	{"networking.k8s.io", "Ingress"}: {
		{"spec.defaultBackend.service", Backend, service},
		{"spec.rules.*.http.paths.*.backend.service", Backend, service},
		{"spec.tls.*.secretName", Needed, secret},
	},

	{gatewayAPI, "GRPCRoute"}: routeRows,
	{gatewayAPI, "HTTPRoute"}: routeRows,
	{gatewayAPI, "TCPRoute"}:  routeRows,
	{gatewayAPI, "TLSRoute"}:  routeRows,
	{gatewayAPI, "UDPRoute"}:  routeRows,
	{gatewayAPI, "Gateway"}: {
		{"spec.gatewayClassName", Needed, groupKind{gatewayAPI, "GatewayClass"}},
		{"spec.listeners.*.tls.certificateRefs.*", Needed, secret},
	},
	{"projectcontour.io", "HTTPProxy"}: {{"spec.routes.*.services.*", Backend, service}},
	{"route.openshift.io", "Route"}:    {{"spec.to", Backend, service}, {"spec.alternateBackends.*", Backend, service}},
	{"traefik.io", "IngressRoute"}:     {{"spec.routes.*.services.*", Backend, service}},

	{certManager, "Certificate"}:          issuedRows,
	{certManager, "CertificateRequest"}:   issuedRows,
	{"acme." + certManager, "Challenge"}:  issuedRows,
	{"acme." + certManager, "Order"}:      issuedRows,
	{"keda.sh", "ScaledObject"}:           {{"spec.scaleTargetRef", Needed, groupKind{"apps", "Deployment"}}},
	{"external-secrets.io", "PushSecret"}: {{"spec.secretStoreRefs.*", Needed, groupKind{"external-secrets.io", "SecretStore"}}},
	{"external-secrets.io", "ExternalSecret"}: {
		{"spec.secretStoreRef", Needed, groupKind{"external-secrets.io", "SecretStore"}},
		{"spec.data.*.sourceRef.storeRef", Needed, groupKind{"external-secrets.io", "SecretStore"}},
		{"spec.dataFrom.*.sourceRef.storeRef", Needed, groupKind{"external-secrets.io", "SecretStore"}},
	},

	{"argoproj.io", "Application"}: {{"status.resources.*", Deployed, groupKind{}}},
	{fluxSource, "HelmChart"}:      {{"spec.sourceRef", Needed, groupKind{group: fluxSource}}},
	{fluxSync, "Kustomization"}: {
		{"spec.dependsOn.*", DependsOn, groupKind{fluxSync, "Kustomization"}},
		{"spec.sourceRef", Needed, groupKind{group: fluxSource}},
		{"spec.postBuild.substituteFrom.*", Needed, groupKind{}},
		{"spec.healthChecks.*", Deployed, groupKind{}},
	},
	{fluxHelm, "HelmRelease"}: {
		{"spec.dependsOn.*", DependsOn, groupKind{fluxHelm, "HelmRelease"}},
		{"spec.chartRef", Needed, groupKind{group: fluxSource}},
		{"spec.chart.spec.sourceRef", Needed, groupKind{group: fluxSource}},
		{"spec.valuesFrom.*", Needed, groupKind{}},
	},
}

// Of returns what o refers to, apart from what its Pods do: see [OfPods]. If guess is set, a custom
// kind with no row in the table is searched for fields that have the usual shape of a reference.
//
// A target that names no namespace gets o's, though its kind may be cluster-scoped.
func Of(o object.Object, guess bool) []Reference {
	root := &Place{value: o.Root}
	found := deployers(root)
	kindRows, known := rows[groupKind{o.Stored().Group, o.Kind}]
	if !known && guess && strings.Contains(o.Group, ".") {
		return byShape(found, o, root.field("spec"), 0)
	}
	local := known && deploysLocally(root)
	for _, r := range kindRows {
		for _, at := range root.each(strings.Split(r.at, ".")...) {
			if ref, ok := readTarget(at, r.target, r.use, o.Namespace); ok && (r.use != Deployed || local) {
				found = append(found, ref)
			}
		}
	}
	if (o.Group == fluxSync || o.Group == fluxHelm) && local {
		found = append(found, fluxObjects(root)...)
	}
	return found
}

// readTarget reads a name, or a map that has one and may override the target's kind and namespace.
func readTarget(at *Place, target groupKind, use Use, namespace string) (ref Reference, ok bool) {
	name := at
	if at.text() == "" {
		name = at.field("name")
	}
	ref = Reference{Use: use, Path: name, ID: object.ID{
		Group:     target.group,
		Kind:      cmp.Or(at.text("kind"), target.kind),
		Namespace: cmp.Or(at.text("namespace"), namespace),
		Name:      name.text(),
	}}
	switch version := at.text("apiVersion"); {
	case version != "":
		ref.Group, _ = object.SplitAPIVersion(version)
	case at.field("group") != absent || at.field("apiGroup") != absent:
		ref.Group = cmp.Or(at.text("group"), at.text("apiGroup"))
	default:
		// An Application leaves out only the core group.
		ref.AnyGroup = at.field("kind") != absent && ref.Kind != target.kind && at.field("version") == absent
	}
	ref.Optional = at.get("optional") == true
	if use == Backend {
		ref.Port = portOf(at.field("port"))
		// No request goes to a backend with no weight, and none is lost with an ignored webhook.
		ref.Optional = portOf(at.field("weight")) == "0" || at.parent.key == "clientConfig" && at.parent.parent.text("failurePolicy") == "Ignore"
	}
	return ref, ref.Name != "" && ref.Kind != ""
}

// portOf spells a number, a name, or an Ingress's map with either.
func portOf(port *Place) string {
	for _, at := range [...]*Place{port, port.field("name"), port.field("number")} {
		switch at.value.(type) {
		case string:
			return at.text()
		case int64, float64:
			return string(tree.AppendScalar(nil, at.value))
		}
	}
	return ""
}

// deploysLocally reports whether a Flux or Argo CD object deploys to the cluster that it is in.
func deploysLocally(root *Place) bool {
	destination := root.field("spec", "destination")
	server, name := destination.text("server"), destination.text("name")
	return root.field("spec", "kubeConfig") == absent && (name == "" || name == "in-cluster") &&
		(server == "" || strings.HasPrefix(server, "https://kubernetes.default.svc"))
}

// fluxObjects reads Flux's inventory, and the HelmChart that it made for a HelmRelease.
func fluxObjects(root *Place) []Reference {
	var found []Reference
	for _, id := range root.each("status", "inventory", "entries", "*", "id") {
		// NAMESPACE_NAME_GROUP_KIND, with __ for a colon in the name.
		if parts := strings.Split(id.text(), "_"); len(parts) >= 4 {
			last := len(parts) - 1
			name := strings.ReplaceAll(strings.Join(parts[1:last-1], "_"), "__", ":")
			found = append(found, Reference{Use: Deployed, Path: id, ID: object.ID{Group: parts[last-1], Kind: parts[last], Namespace: parts[0], Name: name}})
		}
	}
	chart := root.field("status", "helmChart")
	if namespace, name, ok := strings.Cut(chart.text(), "/"); ok {
		found = append(found, Reference{Use: Needed, Path: chart, ID: object.ID{Group: fluxSource, Kind: "HelmChart", Namespace: namespace, Name: name}})
	}
	return found
}

// deployers reads the labels that Flux puts on what it deploys.
func deployers(root *Place) []Reference {
	var found []Reference
	labels := root.field("metadata", "labels")
	for _, deployer := range [...]groupKind{{fluxHelm, "HelmRelease"}, {fluxSync, "Kustomization"}} {
		if name := labels.field(deployer.group + "/name"); name.text() != "" {
			id := object.ID{Group: deployer.group, Kind: deployer.kind, Namespace: labels.text(deployer.group + "/namespace"), Name: name.text()}
			found = append(found, Reference{Use: Deployer, Path: name, ID: id})
		}
	}
	return found
}
