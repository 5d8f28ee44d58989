package health

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/health/internal/fields"
)

// servicePort is one of a Service's ports.
type servicePort struct {
	name, number string
	// target is the container port's name, or "" if it goes by number.
	target string
	// dead says that no Pod has a port of that name.
	dead bool
}

func readPorts(service *member) (ports []servicePort) {
	for item := range service.Root.Map("spec").List("ports").All {
		port := servicePort{name: item.Text("name"), number: item.Text("port")}
		if _, isNumber := fields.Int(item.Get("targetPort")); !isNumber {
			port.target = item.Text("targetPort")
		}
		ports = append(ports, port)
	}
	return ports
}

// checkTargetPorts notes each named target port that no Pod has. The endpoints are ready all
// the same, and only leave the port out.
func (set *index) checkTargetPorts(service *member, hasReadyEndpoints bool) {
	selector := service.Root.Map("spec").Map("selector")
	if len(selector.Fields()) == 0 || !slices.ContainsFunc(service.ports, func(p servicePort) bool { return p.target != "" }) {
		return
	}
	endpointSlices := set.slicesOf(service)
	published := map[string]bool{}
	for _, slice := range endpointSlices {
		addNames(published, slice.Root.List("ports"))
	}
	for i, port := range service.ports {
		if port.target == "" || published[port.name] {
			continue
		}
		offered := set.selectPods(service.Namespace, selector).portNames()
		if known := len(offered) > 0; known && !offered[port.target] || !known && hasReadyEndpoints && len(endpointSlices) > 0 {
			service.ports[i].dead = true
			service.note(Degraded, "TargetPortNotFound", "port "+port.number+" leads to the port named "+port.target+", which no selected Pod has")
		}
	}
}

func addNames(names map[string]bool, ports fields.List) {
	for port := range ports.All {
		names[port.Text("name")] = true
	}
}

// portNames returns the names of the selected Pods' ports. It is empty only if there is no Pod.
func (s *selection) portNames() map[string]bool {
	if s.ports != nil {
		return s.ports
	}
	s.ports = map[string]bool{}
	for _, m := range s.members {
		for _, list := range [...]string{"containers", "initContainers"} {
			for container := range m.Root.Map("spec").List(list).All {
				s.ports[""] = true // A Pod was seen, if only one with no ports.
				addNames(s.ports, container.List("ports"))
			}
		}
	}
	return s.ports
}

func (m *member) findPort(nameOrNumber string) int {
	return slices.IndexFunc(m.ports, func(p servicePort) bool {
		return nameOrNumber != "" && (p.name == nameOrNumber || p.number == nameOrNumber)
	})
}

// checkPort notes a backend on a port that its Service lacks.
func (m *member) checkPort(r referral) {
	// The AWS load balancer controller gives use-annotation a meaning of its own.
	if r.port == "" || r.port == "use-annotation" || len(r.target.ports) == 0 || r.target.findPort(r.port) >= 0 || len(m.remarks) >= maxCauses {
		return
	}
	first := r.target.ports[0]
	m.note(Degraded, "BackendPortNotFound", "the Service "+r.target.Name+" has no port "+r.port+"; its first is "+cmp.Or(first.number, first.name))
}

// servesDespiteCauses reports whether a Service's faults are all on other ports than this one.
func (m *member) servesDespiteCauses(port string) bool {
	i := m.findPort(port)
	return i >= 0 && !m.ports[i].dead && !slices.ContainsFunc(m.Branches, func(b *Branch) bool { return b.IsCause && !b.Event && b.Reason != "TargetPortNotFound" })
}
