- id: livediff-validate
  name: livediff validate
  description: Say which Kubernetes manifests an API server would refuse.
  language: golang
  entry: livediff validate --allow-empty
  types: [yaml]
  # Hidden files, such as workflows, and a chart's templates are no manifests.
  exclude: (^|/)(\.|templates/)
  # One run, so that a CRD is seen along with its objects.
  require_serial: true

- id: livediff
  name: livediff
  description: Compare the two paths that args names.
  language: golang
  entry: livediff
  types_or: [yaml, json]
  pass_filenames: false
