apiVersion: v1
kind: ResourceQuota
metadata: {name: team-<volatile>}
