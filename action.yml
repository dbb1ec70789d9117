name: remediate
description: Fail a build when a Claude Code skill needs hardening, and annotate the lines
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The repository, folder or skill to check
    default: .
  check:
    description: Fail when there is a change to make that the baseline does not hold
    default: "true"
  baseline:
    description: The baseline, if it is not remediate-baseline.json at the repository's top
    default: ""
  config:
    description: An organisation's settings, to lie under the repository's remediate.toml
    default: ""
  sarif-file:
    description: Where to write a SARIF report, if one is wanted
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install remediate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/remediate"
        scripts="$RUNNER_TEMP/remediate/bin"
        [ -d "$scripts" ] || scripts="$RUNNER_TEMP/remediate/Scripts"
        "$scripts/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "REMEDIATE=$scripts/remediate" >> "$GITHUB_ENV"

    - name: Audit the skills
      shell: bash
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        TARGET: ${{ inputs.path }}
        CHECK: ${{ inputs.check }}
        BASELINE: ${{ inputs.baseline }}
        CONFIG: ${{ inputs.config }}
        SARIF: ${{ inputs.sarif-file }}
      run: |
        audit() {
          "$REMEDIATE" audit ${BASELINE:+--baseline "$BASELINE"} ${CONFIG:+--config "$CONFIG"} \
            "$@" -- "$TARGET"
        }
        # The last run reports any failure, so these two need not.
        audit --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        if [ -n "$SARIF" ]; then audit --format sarif > "$SARIF" 2> /dev/null || true; fi
        if [ "$CHECK" = false ]; then audit --format github; else audit --format github --check; fi
