package kinds

import (
	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

func service(o *fields.Object) verdict.Result {
	if o.Root.Map("spec").String("type") == "LoadBalancer" {
		return loadBalancer(o)
	}
	o.Root.Map("status") // Records a fault if status is not a map.
	return verdict.Result{Status: verdict.Healthy}
}

// loadBalancer judges an Ingress or a Service by what its controller published.
// An entry with no address counts: some controllers have none to give.
func loadBalancer(o *fields.Object) verdict.Result {
	entries := o.Root.Map("status").Map("loadBalancer").List("ingress")
	if entries.Len() == 0 {
		return verdict.Progressing.With("NoAddress", "waiting for a load balancer address")
	}
	for entry := range entries.All {
		for port := range entry.List("ports").All {
			if port.String("error") != "" {
				return verdict.Degraded.With("LoadBalancerPortsError", "port "+verdict.Itoa(port.Int("port"))+": "+port.String("error"))
			}
		}
	}
	return verdict.Result{Status: verdict.Healthy}
}
