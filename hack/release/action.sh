#!/usr/bin/env bash
# The step of action.yml. It builds livediff from the action's own checkout, so the
# version is the one that the workflow pins.
set -euo pipefail

if [[ -z $INPUT_BEFORE || -z $INPUT_AFTER ]]; then
	echo "::error::livediff needs the inputs before and after"
	exit 2
fi
if ! command -v go >/dev/null; then
	echo "::error::livediff is built from source: run actions/setup-go before this step"
	exit 2
fi
work=$(mktemp -d "$RUNNER_TEMP/livediff.XXXXXX")
livediff=$work/livediff$(GOOS='' go env GOEXE)
# The job's own Go settings are for the job's own code.
GOWORK=off GOFLAGS='' GOOS='' GOARCH='' go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$livediff" ./cmd/livediff

args=(--exit-code=false)
if [[ -n $INPUT_FAIL_ON ]]; then
	args=("--fail-on=${INPUT_FAIL_ON//[[:space:]]/}")
fi
while read -r arg; do
	if [[ -n $arg ]]; then
		args+=("$arg")
	fi
done <<<"${INPUT_ARGS//$'\r'/}"

# The second run has the same errors and exit code.
"$livediff" "${args[@]}" --output=markdown -- "$INPUT_BEFORE" "$INPUT_AFTER" >"$work/report.md" 2>/dev/null || true
cat "$work/report.md" >>"$GITHUB_STEP_SUMMARY"
echo "markdown=$work/report.md" >>"$GITHUB_OUTPUT"
"$livediff" "${args[@]}" --output=github -- "$INPUT_BEFORE" "$INPUT_AFTER"
