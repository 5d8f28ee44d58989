package validate

func events() group {
	return group{
		"Event": onCreate(
			required{"type"}, fields{"type": enum{"Normal", "Warning"}, "deprecatedSource": forbidden{"component", "host"}},
			forbidden{"deprecatedFirstTimestamp", "deprecatedLastTimestamp", "deprecatedCount"},
			reported("reportingController", "note"), eventNamespace("regarding"),
		),
		"EventSeries": fields{"count": atLeast(2)},
	}
}

func coreEvent() rule {
	return all{with("eventTime", reported("reportingComponent", "message")), eventNamespace("involvedObject")}
}

// reported is for an event with an eventTime. The two groups name two fields differently.
func reported(controller, note string) rule {
	short := maxLength(128)
	return all{
		required{controller, "reportingInstance", "action", "reason"},
		fields{controller: qualifiedName, "reportingInstance": short, "action": short, "reason": short, note: maxLength(1024)},
	}
}

// eventNamespace compares an event's namespace with that of the object in this field.
func eventNamespace(field string) check {
	return func(event *place) {
		own, other, isTimed := event.text("metadata", "namespace"), event.at(field, "namespace"), event.has("eventTime")
		fits := own == other.text() || isTimed
		if !other.has() {
			fits = own == "default" || isTimed && own == "kube-system"
		}
		other.refuseIf(own != "" && !fits, Invalid, "must be the event's namespace")
	}
}
