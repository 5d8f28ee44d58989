package health

func networkAndPolicyCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"cert-manager.io/v1 Certificate": {{"expired, and being renewed", Degraded, statusOf("Ready False Expired", "Issuing True Renewing"), ""}},
		"cert-manager.io/v1 Issuer": {
			{"registering", Progressing, statusOf("Ready False Pending"), ""},
			{"any other false is a failure", Degraded, statusOf("Ready False NotReady"), ""},
		},
		"cert-manager.io/v1 CertificateRequest": {{"its issuer does not exist", Degraded, `status: {conditions: [{type: Ready, status: 'False', reason: Pending, message: Referenced "Issuer" not found}]}`, ""}},
		"bitnami.com/v1alpha1 SealedSecret": {
			{"it cannot be unsealed", Degraded, statusOf("Synced False"), ""},
			{"an old failure", Progressing, generation2 + "status: {observedGeneration: 1, " + conditionsOf("Synced False") + "}", ""},
		},
		"external-secrets.io/v1 ClusterExternalSecret": {
			{"one namespace fails", Degraded, "status: {failedNamespaces: [{namespace: a, reason: exists}], " + conditionsOf("Ready True") + "}", ""},
			{"ready, after a failure", Healthy, statusOf("NotReady True", "Ready True"), ""},
			{"it failed everywhere", Degraded, statusOf("NotReady True"), ""},
		},
		"external-secrets.io/v1 SecretStore":    {{"any false is a failure", Degraded, statusOf("Ready False"), ""}},
		"cilium.io/v2 CiliumLoadBalancerIPPool": {{"turned off", Suspended, "spec: {disabled: true}", ""}},
		"gateway.networking.k8s.io/v1 Gateway": {
			{"not reconciled", Progressing, statusOf("Accepted False Pending"), ""},
			{"refused", Degraded, statusOf("Accepted False ListenersNotValid", "Programmed False Pending"), ""},
			{"two listeners clash", Degraded, "status: {listeners: [{" + conditionsOf("Conflicted True") + "}]}", ""},
			{"no room", Degraded, statusOf("Accepted True", "Programmed False NoResources"), ""},
			{"its address is being looked for", Progressing, statusOf("Accepted True", "Programmed False NoAddress"), ""},
			{"a listener is not programmed", Progressing, "status: {listeners: [{" + conditionsOf("Programmed False Later") + "}], " + conditionsOf("Accepted True", "Programmed True") + "}", ""},
		},
		"route.openshift.io/v1 Route": {
			{"one router refuses it", Degraded, "status: {ingress: [{" + conditionsOf("Admitted True") + "}, {" + conditionsOf("Admitted False") + "}]}", ""},
			{"admitted", Healthy, "status: {ingress: [{" + conditionsOf("Admitted True") + "}]}", ""},
		},
		"gloo.solo.io/v1 Upstream": {
			{"rejected, by number", Degraded, "status: {state: 2}", ""},
			{"accepted, by number", Healthy, "status: {state: 1}", ""},
		},
		"nmstate.io/v1 NodeNetworkConfigurationPolicy": {{"it selects no node", Suspended, statusOf("Available False NoMatchingNode"), ""}},
		"proclaim.dogmatiq.io/v1 DNSSDServiceInstance": {
			{"no provider takes it", Degraded, statusOf("Adopted False"), ""},
			{"it cannot be advertised", Degraded, statusOf("Advertised False AdvertiseError"), ""},
			{"found", Healthy, statusOf("Discoverable True"), ""},
			{"the lookup failed", Unknown, statusOf("Discoverable Unknown DiscoveryError"), ""},
			{"not found yet", Progressing, statusOf("Discoverable False NegativeLookupResult"), ""},
		},
		"monitoring.coreos.com/v1 Prometheus": {
			{"paused before it starts", Suspended, "spec: {paused: true}", ""},
			{"new", Progressing, "", "NoStatus"},
			{"its first start", Progressing, "status: {conditions: [{type: Available, status: 'False', reason: NoPodReady, message: 'pod a: containers with unready status: [prometheus]'}]}", ""},
		},
		"operator.victoriametrics.com/v1beta1 VMAgent": {{"paused before it starts", Suspended, "spec: {paused: true}", ""}},
		"grafana.integreatly.org/v1beta1 Grafana": {
			{"a stage failed", Degraded, "status: {stage: deployment, stageStatus: failed}", ""},
			{"one stage is done", Progressing, "status: {stage: service, stageStatus: success}", ""},
		},
		"grafana.integreatly.org/v1beta1 GrafanaDashboard": {
			{"suspended before it starts", Suspended, "spec: {suspend: true}", ""},
			{"no Grafana takes it", Degraded, "status: {NoMatchingInstances: true, hash: abc}", ""},
			{"Grafana refuses it", Degraded, "status: {hash: a, lastMessage: bad panel}", ""},
			{"synchronized, before there were conditions", Healthy, "status: {hash: a}", ""},
		},
		"policies.kyverno.io/v1 ValidatingPolicy": {{"it may not read what it checks", Degraded, "status: {conditionStatus: {ready: false, " + conditionsOf("RBACPermissionsGranted False") + "}}", ""}},
		"policy.open-cluster-management.io/v1 ConfigurationPolicy": {
			{"an old violation", Progressing, generation2 + "status: {compliant: NonCompliant, lastEvaluatedGeneration: 1}", ""},
			{"violated", Degraded, "status: {compliant: NonCompliant}", ""},
			{"met", Healthy, "status: {compliant: Compliant}", ""},
		},
		"policy.open-cluster-management.io/v1 Policy": {
			{"placed on no cluster", Healthy, "status: {placement: [{placement: a}]}", ""},
			{"disabled, and bound to no placement", Healthy, "spec: {disabled: true}", ""},
		},
		"policy.open-cluster-management.io/v1beta1 OperatorPolicy": {{"not fully evaluated", Progressing, "status: {compliant: Compliant}", ""}},
		"operators.coreos.com/v1alpha1 Subscription": {
			{"it cannot be resolved", Degraded, statusOf("ResolutionFailed True"), ""},
			{"its upgrade failed", Degraded, "status: {state: UpgradeFailed}", ""},
			{"an upgrade waits for approval", Healthy, "status: {installedCSV: a, state: UpgradePending, " + conditionsOf("InstallPlanPending True RequiresApproval") + "}", ""},
			{"its old plan was collected", Healthy, "status: {installedCSV: a, state: AtLatestKnown, " + conditionsOf("InstallPlanMissing True") + "}", ""},
			{"an upgrade is on offer", Progressing, "status: {installedCSV: a, state: UpgradeAvailable}", ""},
		},
		"operators.coreos.com/v1alpha1 ClusterServiceVersion": {
			{"installed", Healthy, "status: {phase: Succeeded}", ""},
			{"failed", Degraded, "status: {phase: Failed}", ""},
			{"about to be installed", Progressing, "status: {phase: InstallReady}", ""},
		},
		"operators.coreos.com/v1alpha1 CatalogSource": {{"connected", Healthy, "status: {connectionState: {lastObservedState: READY}}", ""}},
	}
}
