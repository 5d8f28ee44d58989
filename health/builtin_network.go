package health

func service(o *object) Result {
	if o.root.Map("spec").String("type") == "LoadBalancer" {
		return loadBalancer(o)
	}
	o.root.Map("status") // Records a fault if status is not a map.
	return Result{Status: Healthy}
}

// loadBalancer judges an Ingress or a Service by what its controller published.
// An entry with no address counts: some controllers have none to give.
func loadBalancer(o *object) Result {
	entries := o.root.Map("status").Map("loadBalancer").List("ingress")
	if entries.Len() == 0 {
		return verdict(Progressing, "NoAddress", "waiting for a load balancer address")
	}
	for i := range entries.Len() {
		entry := entries.At(i)
		ports := entry.List("ports")
		for j := range ports.Len() {
			if port := ports.At(j); port.String("error") != "" {
				return verdict(Degraded, "LoadBalancerPortsError", "port "+itoa(port.Int("port"))+": "+port.String("error"))
			}
		}
	}
	return Result{Status: Healthy}
}
