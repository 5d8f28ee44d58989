package references

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Creation is an object that a controller will create, or add keys to, for another object.
type Creation struct {
	object.ID
	// AnyNamespace says that the controller picks the namespaces. Namespace is then empty.
	AnyNamespace bool
	// Prefix says that Name is only how the names begin.
	Prefix bool
}

// Matches reports whether id may be what is created.
func (c Creation) Matches(id object.ID) bool {
	return id.Group == c.Group && id.Kind == c.Kind && (c.AnyNamespace || id.Namespace == c.Namespace) &&
		(id.Name == c.Name || c.Prefix && strings.HasPrefix(id.Name, c.Name))
}

// Creates returns the Secrets, ConfigMaps, claims and ServiceAccounts that controllers will
// create or fill because o exists. Their keys are not known. It errs towards listing too much,
// so that nothing that is on its way is called absent.
func Creates(o object.Object) []Creation {
	c := creations{Object: o, spec: o.Root["spec"]}
	if read := creators[groupKind{o.Stored().Group, o.Kind}]; read != nil {
		read(&c)
	} else if o.Group != "" {
		// Crossplane's convention, which each of its providers' kinds follows.
		c.secretAt(tree.Get(c.spec, "writeConnectionSecretToRef"), "name", "namespace")
	}
	return c.found
}

// Creators returns the kinds for which [Creates] has a rule, as IDs with no name, in order.
func Creators() []object.ID {
	kinds := make([]object.ID, 0, len(creators))
	for kind := range creators {
		kinds = append(kinds, object.ID{Group: kind.group, Kind: kind.kind})
	}
	slices.SortFunc(kinds, object.ID.Compare)
	return kinds
}

var creators = map[groupKind]func(*creations){
	{"", "ConfigMap"}:       copies,
	{"", "Namespace"}:       namespaceDefaults,
	{"", "Secret"}:          copies,
	{"", "Service"}:         servingCertificate,
	{"apps", "StatefulSet"}: statefulSetClaims,

	{"bitnami.com", "SealedSecret"}:                       secretNamed(),
	{"cert-manager.io", "Certificate"}:                    certificate,
	{"external-secrets.io", "ClusterExternalSecret"}:      clusterExternalSecret,
	{"external-secrets.io", "ExternalSecret"}:             externalSecret,
	{"gateway.networking.k8s.io", "Gateway"}:              gatewayCertificates,
	{"isindir.github.com", "SopsSecret"}:                  secretsListed("secretTemplates", "name"),
	{"kafka.strimzi.io", "KafkaUser"}:                     secretNamed(),
	{"kubernetes-client.io", "ExternalSecret"}:            secretNamed(),
	{"networking.k8s.io", "Ingress"}:                      ingressCertificates,
	{"objectbucket.io", "ObjectBucketClaim"}:              bucketClaim,
	{"onepassword.com", "OnePasswordItem"}:                secretNamed(),
	{"secretgen.k14s.io", "Password"}:                     secretNamed(),
	{"secretgen.carvel.dev", "SecretImport"}:              secretNamed(),
	{"secretgenerator.mittwald.de", "StringSecret"}:       secretNamed(),
	{"secrets-store.csi.x-k8s.io", "SecretProviderClass"}: secretsListed("secretObjects", "secretName"),
	{"secrets.doppler.com", "DopplerSecret"}:              dopplerSecret,
	{"secrets.hashicorp.com", "HCPVaultSecretsApp"}:       secretNamed("destination", "name"),
	{"secrets.hashicorp.com", "VaultDynamicSecret"}:       secretNamed("destination", "name"),
	{"secrets.hashicorp.com", "VaultPKISecret"}:           secretNamed("destination", "name"),
	{"secrets.hashicorp.com", "VaultStaticSecret"}:        secretNamed("destination", "name"),
	{"secrets.infisical.com", "InfisicalSecret"}:          infisicalSecret,
	{"spv.no", "AzureKeyVaultSecret"}:                     keyVaultSecret,
	{"trust.cert-manager.io", "Bundle"}:                   trustBundle,

	{"acid.zalan.do", "postgresql"}:                          zalandoCredentials,
	{"elasticsearch.k8s.elastic.co", "Elasticsearch"}:        namedAfterCluster,
	{"k8s.mariadb.com", "MariaDB"}:                           namedAfterCluster,
	{"kafka.strimzi.io", "Kafka"}:                            namedAfterCluster,
	{"kibana.k8s.elastic.co", "Kibana"}:                      namedAfterCluster,
	{"mongodbcommunity.mongodb.com", "MongoDBCommunity"}:     namedAfterCluster,
	{"postgres-operator.crunchydata.com", "PostgresCluster"}: namedAfterCluster,
	{"postgresql.cnpg.io", "Cluster"}:                        namedAfterCluster,
	{"rabbitmq.com", "RabbitmqCluster"}:                      namedAfterCluster,
}

type creations struct {
	object.Object
	spec  any
	found []Creation
}

func (c *creations) add(kind, namespace, name string) {
	if name != "" {
		c.found = append(c.found, Creation{ID: object.ID{Kind: kind, Namespace: namespace, Name: name}})
	}
}

func (c *creations) addEverywhere(kind, name string) {
	c.found = append(c.found, Creation{ID: object.ID{Kind: kind, Name: name}, AnyNamespace: true})
}

func (c *creations) addPrefix(kind, prefix string) {
	c.found = append(c.found, Creation{ID: object.ID{Kind: kind, Namespace: c.Namespace, Name: prefix}, Prefix: true})
}

func (c *creations) secretAt(ref any, nameField, namespaceField string) {
	c.add("Secret", cmp.Or(tree.GetString(ref, namespaceField), c.Namespace), tree.GetString(ref, nameField))
}

// secretNamed is for a kind whose Secret is named in this field of its spec, or else after itself.
func secretNamed(keys ...string) func(*creations) {
	return func(c *creations) { c.add("Secret", c.Namespace, cmp.Or(tree.GetString(c.spec, keys...), c.Name)) }
}

func secretsListed(list, nameField string) func(*creations) {
	return func(c *creations) {
		for _, item := range tree.GetList(c.spec, list) {
			c.add("Secret", c.Namespace, tree.GetString(item, nameField))
		}
	}
}

// namedAfterCluster is for operators that keep credentials and certificates in NAME-SUFFIX.
func namedAfterCluster(c *creations) {
	c.addPrefix("Secret", c.Name+"-")
	c.addPrefix("ConfigMap", c.Name+"-")
}

func zalandoCredentials(c *creations) {
	for _, user := range append(tree.SortedKeys(tree.GetMap(c.spec, "users")), "postgres", "standby", "pooler") {
		c.addPrefix("Secret", strings.ReplaceAll(user, "_", "-")+"."+c.Name+".credentials")
	}
}

func namespaceDefaults(c *creations) {
	c.add("ServiceAccount", c.Name, "default")
	c.add("ConfigMap", c.Name, "kube-root-ca.crt")
}

func statefulSetClaims(c *creations) {
	for _, name := range claimTemplateNames(c.Object) {
		c.addPrefix("PersistentVolumeClaim", name+"-"+c.Name+"-")
	}
}

func servingCertificate(c *creations) {
	c.add("Secret", c.Namespace, tree.GetString(c.Annotations(), "service.beta.openshift.io/serving-cert-secret-name"))
	c.add("Secret", c.Namespace, tree.GetString(c.Annotations(), "service.alpha.openshift.io/serving-cert-secret-name"))
}

// copies is for a Secret or ConfigMap whose annotations ask a controller to copy or to fill it.
func copies(c *creations) {
	annotations := c.Annotations()
	switch {
	case asksForCopies(annotations):
		c.addEverywhere(c.Kind, c.Name)
	case c.Root["type"] == "kubernetes.io/service-account-token",
		c.Labels()["config.openshift.io/inject-trusted-cabundle"] == "true",
		hasAny(annotations, "service.beta.openshift.io/inject-cabundle", "reflector.v1.k8s.emberstack.com/reflects",
			"replicator.v1.mittwald.de/replicate-from", "secret-generator.v1.mittwald.de/autogenerate"):
		c.add(c.Kind, c.Namespace, c.Name)
	}
}

func asksForCopies(annotations tree.Map) bool {
	return hasAny(annotations, "reflector.v1.k8s.emberstack.com/reflection-auto-enabled", "kubed.appscode.com/sync",
		"replicator.v1.mittwald.de/replicate-to", "replicator.v1.mittwald.de/replicate-to-matching")
}

func hasAny(m tree.Map, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return m[key] != nil })
}

func certificate(c *creations) {
	name := tree.GetString(c.spec, "secretName")
	if asksForCopies(tree.GetMap(c.spec, "secretTemplate", "annotations")) {
		c.addEverywhere("Secret", name)
		return
	}
	c.add("Secret", c.Namespace, name)
}

func (c *creations) asksCertManager() bool {
	return hasAny(c.Annotations(), "cert-manager.io/issuer", "cert-manager.io/cluster-issuer", "kubernetes.io/tls-acme")
}

func ingressCertificates(c *creations) {
	if c.asksCertManager() {
		secretsListed("tls", "secretName")(c)
	}
}

func gatewayCertificates(c *creations) {
	if !c.asksCertManager() {
		return
	}
	for _, listener := range tree.GetList(c.spec, "listeners") {
		for _, ref := range tree.GetList(listener, "tls", "certificateRefs") {
			c.secretAt(ref, "name", "namespace")
		}
	}
}

// externalTarget returns what an ExternalSecret with this spec and name writes.
func externalTarget(spec any, ownName string) (kind, name string, ok bool) {
	target := tree.Get(spec, "target")
	return cmp.Or(tree.GetString(target, "manifest", "kind"), "Secret"), cmp.Or(tree.GetString(target, "name"), ownName),
		tree.GetString(target, "creationPolicy") != "None"
}

func externalSecret(c *creations) {
	if kind, name, ok := externalTarget(c.spec, c.Name); ok {
		c.add(kind, c.Namespace, name)
	}
}

func clusterExternalSecret(c *creations) {
	ownName := cmp.Or(tree.GetString(c.spec, "externalSecretName"), c.Name)
	if kind, name, ok := externalTarget(tree.Get(c.spec, "externalSecretSpec"), ownName); ok {
		c.addEverywhere(kind, name)
	}
}

func trustBundle(c *creations) {
	if tree.Get(c.spec, "target", "configMap") != nil {
		c.addEverywhere("ConfigMap", c.Name)
	}
	if tree.Get(c.spec, "target", "secret") != nil {
		c.addEverywhere("Secret", c.Name)
	}
}

func bucketClaim(c *creations) {
	c.add("Secret", c.Namespace, c.Name)
	c.add("ConfigMap", c.Namespace, c.Name)
}

func dopplerSecret(c *creations) { c.secretAt(tree.Get(c.spec, "managedSecret"), "name", "namespace") }

func infisicalSecret(c *creations) {
	c.secretAt(tree.Get(c.spec, "managedSecretReference"), "secretName", "secretNamespace")
	for _, ref := range tree.GetList(c.spec, "managedKubeSecretReferences") {
		c.secretAt(ref, "secretName", "secretNamespace")
	}
}

func keyVaultSecret(c *creations) {
	c.add("Secret", c.Namespace, tree.GetString(c.spec, "output", "secret", "name"))
	c.add("ConfigMap", c.Namespace, tree.GetString(c.spec, "output", "configMap", "name"))
}
