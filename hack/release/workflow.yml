# A workflow that uses the action. hack/release/check lints it against action.yml.
on: pull_request
permissions:
  contents: read
jobs:
  livediff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: livediff
        uses: ./
        with:
          before: examples/pull-request/old.yaml
          after: examples/pull-request/new.yaml
          fail-on: refused,stall,delete
          args: |
            --kube-version=1.34
      - env:
          REPORT: ${{ steps.livediff.outputs.markdown }}
        run: cat "$REPORT"
