package validate

func apiregistration() group {
	return group{
		"APIService": joinedName("spec.version", "spec.group"),
		"APIServiceSpec": all{
			required{"version"}, unless("version", "v1", required{"group"}),
			fields{"group": subdomain, "version": letterLabel, "groupPriorityMinimum": between{1, 20000}, "versionPriority": between{1, 1000}},
			without("service", forbidden{"caBundle", "insecureSkipTLSVerify"}), atMostOne{"caBundle", "insecureSkipTLSVerify"},
		},
		"ServiceReference": all{required{"namespace", "name"}, fields{"port": portNumber}},
	}
}
