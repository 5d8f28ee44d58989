package health

func namespace(o *object) Result {
	switch phase := o.root.Map("status").String("phase"); phase {
	case "", "Active": // No controller has to act before a namespace is usable.
		return Result{Status: Healthy}
	case "Terminating":
		return verdict(Progressing, phase, "being deleted")
	default:
		return unknownPhase(phase)
	}
}

func node(o *object) Result {
	status := o.root.Map("status")
	ready := findCondition(status, "Ready")
	if ready.Type == "" {
		return noStatus()
	}
	// Unknown means that the kubelet has stopped reporting.
	if !ready.IsTrue() {
		return because(ready, Degraded)
	}
	for _, name := range [...]string{"NetworkUnavailable", "MemoryPressure", "DiskPressure", "PIDPressure"} {
		if c := findCondition(status, name); c.IsTrue() {
			return because(c, Degraded)
		}
	}
	if o.root.Map("spec").Bool("unschedulable") {
		return verdict(Suspended, "Cordoned", "the node accepts no new pods")
	}
	return Result{Status: Healthy}
}

func customResourceDefinition(o *object) Result {
	status := o.root.Map("status")
	if c := findCondition(status, "Terminating"); c.IsTrue() {
		return because(c, Progressing)
	}
	if result, ok := trailing(o, status); ok {
		return result
	}
	if c := findCondition(status, "NamesAccepted"); c.IsFalse() {
		return because(c, Degraded)
	}
	if c := findCondition(status, "NonStructuralSchema"); c.IsTrue() {
		return because(c, Degraded)
	}
	switch c := findCondition(status, "Established"); {
	case c.Type == "":
		return noStatus()
	case c.IsTrue():
		return Result{Status: Healthy}
	case c.IsFalse() && c.Reason != "Installing":
		return because(c, Degraded)
	default:
		return because(c, Progressing)
	}
}

func apiService(o *object) Result {
	switch c := findCondition(o.root.Map("status"), "Available"); {
	case c.Type == "":
		return noStatus()
	case c.IsTrue():
		return Result{Status: Healthy}
	default:
		// Not Degraded: the same reasons appear while the backing pods start.
		return because(c, Progressing)
	}
}

func signingRequest(o *object) Result {
	status := o.root.Map("status")
	for _, name := range [...]string{"Denied", "Failed"} {
		// In v1beta1 these conditions have no status.
		if c := findCondition(status, name); c.Type != "" && !c.IsFalse() {
			return because(c, Degraded)
		}
	}
	switch {
	case status.Has("certificate"):
		return verdict(Healthy, "Issued", "")
	case findCondition(status, "Approved").Type != "":
		return verdict(Progressing, "Approved", "waiting for the signer")
	}
	return verdict(Progressing, "Pending", "waiting for approval")
}
