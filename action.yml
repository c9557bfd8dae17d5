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
    description: The revision to compare with.
    default: ${{ github.event.pull_request.base.sha }}
  comment:
    description: Whether to post the report on the pull request. It needs the permission pull-requests write.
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
      shell: bash
      working-directory: ${{ inputs.workdir }}
      env:
        AGENTS: ${{ inputs.agents }}
        STRICT: ${{ inputs.strict }}
        BASELINE: ${{ inputs.baseline }}
        SYNC: ${{ inputs.sync }}
        REPLAY: ${{ inputs.replay }}
        BASE: ${{ inputs.base }}
      run: PATH="$RUNNER_TEMP/skillcue-bin:$PATH" bash "$GITHUB_ACTION_PATH/scripts/action"
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request && steps.check.outputs.report }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        REPORT: ${{ steps.check.outputs.report }}
      run: gh pr comment "$PULL_REQUEST" --body-file "$REPORT" --edit-last --create-if-none
