package validate

func policy() group {
	share := countOrPercent{atMost100: true}
	return group{
		"PodDisruptionBudgetSpec": all{fields{"minAvailable": share, "maxUnavailable": share}, atMostOne{"minAvailable", "maxUnavailable"}},
	}
}
