# Stands in for GitHub's runner and for gh.
export GITHUB_ACTION_PATH=$ROOT/action RUNNER_TEMP=$ROOT/tmp GITHUB_OUTPUT=$ROOT/output GITHUB_STEP_SUMMARY=$ROOT/summary
export GITHUB_REPOSITORY=team/app GITHUB_WORKFLOW=skills GITHUB_JOB=skills GITHUB_EVENT_NAME=pull_request GITHUB_ACTOR=author
export COMMENTS=$ROOT/comments.json
echo '[]' >"$COMMENTS"

# step NAME runs a step. Its log is then in $OUT, and its exit code in $CODE.
step() {
  [ "$1" != Check ] || rm -f "$GITHUB_OUTPUT" "$GITHUB_STEP_SUMMARY"
  CODE=0
  OUT=$("step_$1" 2>&1) || CODE=$?
  printf '%s\n' "$OUT"
}

# summary puts the job's summary into $OUT.
summary() { OUT=$(tee /dev/stderr <"$GITHUB_STEP_SUMMARY"); }

# obeyed leaves in $OUT only the lines in which the runner looks for commands.
obeyed() { OUT=$(awk -F:: 'end { if ($0 == end) end = ""; next } $2 == "stop-commands" { end = "::" $3 "::"; next } 1' <<<"$OUT"); }

# comments FILTER wants a filter of jq to hold for the pull request's comments.
comments() { jq -e "$1" "$COMMENTS" >/dev/null || fail "not true of the comments: $1: $(head -c 2000 "$COMMENTS")"; }

change_comments() {
  jq "$@" "$COMMENTS" >"$COMMENTS.new" && mv "$COMMENTS.new" "$COMMENTS"
}

# gh serves pages of 30 comments. With READ_ONLY set, it refuses to write.
gh() {
  local endpoint=$2 method=GET filter=. page='.[:30]' body=/dev/null
  while shift; do
    case ${1-} in
      --method) method=$2 ;;
      --jq) filter=$2 ;;
      --paginate) page=. ;;
      -F) body=${2#body=@} ;;
    esac
  done
  if [[ $method != GET && -n ${READ_ONLY-} ]] || (($(wc -c <"$body") > 65536)); then
    echo "gh: refused (HTTP 4xx)" >&2
    return 1
  fi
  case "$method $endpoint" in
    "GET graphql") jq -rn "{data: {viewer: {login: \"github-actions[bot]\"}}} | $filter" ;;
    "GET repos/team/app/issues/7/comments") jq -r "$page | $filter" "$COMMENTS" ;;
    "POST repos/team/app/issues/7/comments")
      change_comments --rawfile body "$body" '. + [{id: length, user: {login: "github-actions[bot]"}, body: $body}]' ;;
    "PATCH repos/team/app/issues/comments/"*) change_comments --rawfile body "$body" ".[${endpoint##*/}].body = \$body" ;;
    *) return 1 ;;
  esac
}
export -f gh change_comments

# skill NAME KEYWORD writes a skill with no fault.
skill() {
  mkdir -p ".agents/skills/$1"
  printf -- '---\nname: %s\ndescription: Use when the user asks about %s.\ntriggers: [%s]\n---\nAbout %s.\n' \
    "$1" "$1" "$2" "$1" >".agents/skills/$1/SKILL.md"
}
