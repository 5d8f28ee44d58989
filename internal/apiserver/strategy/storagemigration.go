package strategy

func storagemigration() group {
	return group{kinds: map[string]Kind{"StorageVersionMigration": frozen("spec.resource")}}
}
