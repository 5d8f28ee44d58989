apiVersion: v1
kind: Secret
metadata: {name: db}
data: {password: '***'}
