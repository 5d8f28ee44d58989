name: livediff
description: Report what a change to Kubernetes manifests would do, in the job summary and as annotations.

inputs:
  before:
    description: The old manifests, or a dump of the cluster. A file or a folder.
    required: true
  after:
    description: The new manifests. A file or a folder.
    required: true
  fail-on:
    description: What fails the step, as a list of drift, refused, stall, replace, delete, restart and degraded. If empty, only an error does.
    default: refused,stall
  args:
    description: More arguments, one a line, such as --kube-version=1.34. No shell reads them.
    default: ""

outputs:
  markdown:
    description: The path of the Markdown report, for a comment.
    value: ${{ steps.livediff.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: livediff
      shell: bash
      # Inputs go through the environment. In the script's text they would run as code.
      env:
        INPUT_BEFORE: ${{ inputs.before }}
        INPUT_AFTER: ${{ inputs.after }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/hack/release/action.sh"
