version: 2
project_name: livediff

builds:
  # The Go toolchain records the tag, which is what --version prints.
  - &build
    id: livediff
    main: ./cmd/livediff
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: kubectl-livediff
    main: ./cmd/kubectl-livediff
    binary: kubectl-livediff

archives:
  - &archive
    id: livediff
    ids: [livediff]
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md]
  - <<: *archive
    id: kubectl-livediff
    ids: [kubectl-livediff]
    name_template: "kubectl-livediff_{{ .Version }}_{{ .Os }}_{{ .Arch }}"

# The krew manifest, with each archive's checksum, is written to dist/krew/livediff.yaml.
krews:
  - name: livediff
    ids: [kubectl-livediff]
    homepage: https://github.com/livediff/livediff
    url_template: "https://github.com/livediff/livediff/releases/download/{{ .Tag }}/{{ .ArtifactName }}"
    short_description: Preview a deploy with read-only access
    description: |
      Says what a deploy by kubectl, Helm, Flux or Argo CD would change, whether it
      would be refused or would stall, and why a workload is unhealthy. It needs
      only get and list.
    repository: {owner: livediff, name: livediff}
    skip_upload: true

checksum:
  name_template: checksums.txt

release:
  draft: true
