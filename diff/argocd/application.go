package argocd

import (
	"strings"

	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/normalize"
)

const inClusterURL = "https://kubernetes.default.svc"

func (l *loader) readApplication(app setting) {
	spec := app.get("spec")
	spec.only("destination", "ignoreDifferences", "syncPolicy",
		"source", "sources", "sourceHydrator", "project", "info", "revisionHistoryLimit")
	l.readDestination(spec.get("destination"))
	for _, entry := range spec.get("ignoreDifferences").items() {
		l.readApplicationIgnore(entry)
	}
	checkSyncPolicy(spec.get("syncPolicy"))
	compare := app.get("metadata").get("annotations").get(deployer.ArgoCompareOptionsAnnotation)
	for _, option := range deployer.ParseArgoOptions(compare.text()) {
		switch name, value, _ := strings.Cut(option, "="); {
		case option == ignoreExtraneous: // applies to the Application within a parent app
		case name != "ServerSideDiff" && name != "IncludeMutationWebhook":
			compare.unused(name + " is " + unknownSetting)
		case value != "false":
			compare.unused(name + " needs a cluster; the apply is predicted instead, with no webhooks")
		}
	}
}

func (l *loader) readDestination(destination setting) {
	destination.only("server", "name", "namespace")
	destination.get("namespace").text()
	l.cluster = strings.TrimRight(destination.get("server").text(), "/")
	if l.cluster == "" && destination.get("name").text() == "in-cluster" {
		l.cluster = inClusterURL
	}
}

func (l *loader) readApplicationIgnore(entry setting) {
	entry.only("group", "kind", "name", "namespace", jsonPointers, jqPathExpressions, managedFieldsManagers)
	match, ok := selectKinds(entry, entry.get("group").text(), entry.get("kind").text())
	if ok && narrow(&match, entry) {
		l.readIgnore(entry, match)
	}
}

// narrow adds an entry's name and namespace to match. It is false if they can match nothing.
func narrow(match *normalize.Selector, entry setting) bool {
	name, namespace := entry.get("name").text(), entry.get("namespace").text()
	if hasWildcard(name + namespace) {
		entry.unused("Argo CD takes name and namespace literally, so a wildcard matches nothing; leave it out to match any")
		return false
	}
	if name != "" {
		match.Names = []string{name}
	}
	if namespace != "" {
		match.Namespaces = []string{namespace}
	}
	return true
}

// checkSyncPolicy finds what is malformed or unused. Package deployer reads the rest.
func checkSyncPolicy(policy setting) {
	policy.only("syncOptions", "managedNamespaceMetadata", "automated", "retry")
	automated := policy.get("automated")
	policy.loader.Prunes = automated.get("prune").value == true && automated.get("enabled").value != false
	var options deployer.ArgoOptions
	for _, option := range policy.get("syncOptions").items() {
		options = append(options, option.text())
		if why := deployer.WhyArgoOptionIsUnused(option.text()); why != "" {
			option.unused(why)
		}
	}
	if metadata := policy.get("managedNamespaceMetadata"); !metadata.absent() && options.Value("CreateNamespace") != "true" {
		metadata.unused("it needs the sync option CreateNamespace=true")
	}
}
