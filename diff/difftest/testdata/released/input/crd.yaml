apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Kiln, plural: kilns}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            properties:
              fuel: {type: string, default: gas}
              degrees: {type: integer}
              cooling: {type: boolean}
              note: {type: string, nullable: true}
              owner: {type: string}
              token: {type: string}
              timeout: {type: string}
              size: {type: string}
              zones: {type: array, items: {type: string}}
              glazes: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              power:
                x-kubernetes-int-or-string: true
                pattern: '^[0-9.]+(([KMGTPE]i)|[numkMGTPE])?$'
              shelves:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    height: {type: integer, default: 10}
                    weight: {type: integer}
              template: {type: object, x-kubernetes-preserve-unknown-fields: true}
