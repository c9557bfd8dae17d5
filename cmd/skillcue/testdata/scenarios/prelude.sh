# What every scenario's check starts with.
set -e
git init -q -b main .

fail() {
  echo "$*" >&2
  exit 1
}

# run ARGS... calls skillcue. What it printed is then in $OUT, and its exit code in $CODE.
run() {
  CODE=0
  OUT=$(skillcue "$@" 2>&1) || CODE=$?
  printf '$ skillcue %s\n%s\n' "$*" "$OUT"
}

# says and omits look for an extended regular expression in $OUT, in any letter case.
says() { grep -qiE -- "$1" <<<"$OUT" || fail "the output lacks: $1"; }
omits() { ! grep -qiE -- "$1" <<<"$OUT" || fail "the output has: $1"; }
exits() { [ "$CODE" = "$1" ] || fail "exit code $CODE, want $1"; }

commit() {
  git add -A
  git commit -q --allow-empty -m "${1:-commit}"
}

# kept TEXT wants the text in a regular file of the repository.
kept() { grep -rqF --exclude-dir=.git -- "$1" "$ROOT/repo" || fail "no file holds: $1"; }

# unpublished TEXT wants it in no file that git would commit.
unpublished() { ! git -C "$ROOT/repo" grep -qF --untracked -e "$1" || fail "git would commit: $1"; }

