package strategy

func events() group {
	return group{kinds: map[string]Kind{"v1.Event": frozen(
		"eventTime", "reportingController", "reportingInstance", "action", "reason", "regarding", "related", "note", "type",
		"deprecatedSource", "deprecatedFirstTimestamp", "deprecatedLastTimestamp", "deprecatedCount",
	)}}
}
