name: skillcue
description: Check that every agent gets a repository's skills and rules, and that a change keeps their triggers good.
branding:
  icon: check-circle
  color: green

inputs:
  workdir:
    description: The project's folder.
    default: .
  agents:
    description: The agents in use, with commas between them. By default, those of .skillcue.yaml or of the files.
    default: ""
  strict:
    description: Whether a warning fails too.
    default: "false"
  baseline:
    description: A file of known findings, from the project's folder.
    default: ""
  sync:
    description: Whether drift from skillcue sync fails.
    default: "false"
  replay:
    description: Whether to replay the inputs of .skillcue.yaml on the base and on the change. The checkout must hold the base.
    default: "false"
  base:
    description: A revision. What its merge base with the checkout already had does not fail. By default, the pull request's base.
    default: ""
  comment:
    description: Whether to post the report on the pull request. It needs the permission pull-requests write. A fork gets none.
    default: "false"
  token:
    description: The token for the comment.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the report, in Markdown.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - name: Build skillcue
      shell: bash
      run: GOWORK=off go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/skillcue-bin/" ./cmd/skillcue
    - name: Check
      id: check
      # It also runs after a failed build, so that the report says that nothing was checked.
      if: ${{ !cancelled() }}
      shell: bash
      env:
        WORKDIR: ${{ inputs.workdir }}
        AGENTS: ${{ inputs.agents }}
        STRICT: ${{ inputs.strict }}
        BASELINE: ${{ inputs.baseline }}
        SYNC: ${{ inputs.sync }}
        REPLAY: ${{ inputs.replay }}
        COMMENT: ${{ inputs.comment }}
        BASE: ${{ inputs.base }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: PATH="$RUNNER_TEMP/skillcue-bin:$PATH" bash "$GITHUB_ACTION_PATH/scripts/action"
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request && steps.check.outputs.report }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_NUMBER: ${{ github.event.pull_request.number }}
        FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        WORKDIR: ${{ inputs.workdir }}
        AGENTS: ${{ inputs.agents }}
        REPORT: ${{ steps.check.outputs.report }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-comment"
