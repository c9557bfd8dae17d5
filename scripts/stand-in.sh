# Sourced by other scripts. It sets $root, $module and $tmp, and offers stand_in, which
# makes the go command fetch the module from a copy of this repository. All of it
# is done in the environment and in $tmp, which is removed on exit.

root=$(cd "$(dirname "$0")/.." && pwd)
module=$(sed -n 's/^module //p' "$root/go.mod")
tmp=$(mktemp -d)
trap 'chmod -R u+w "$tmp"; rm -rf "$tmp"' EXIT
trap 'exit 130' INT TERM

fail() {
	echo "$(basename "$0"): $*" >&2
	exit 1
}

# stand_in COMMIT serves COMMIT and its ancestors as the module's repository.
stand_in() {
	if [ "$(git -C "$root" rev-parse --is-shallow-repository)" = true ]; then
		fail "the adapters require an earlier commit, which a shallow clone lacks; run git fetch --unshallow"
	fi
	git init --quiet --bare "$tmp/origin.git"
	git -C "$tmp/origin.git" symbolic-ref HEAD refs/heads/main
	git -C "$tmp/origin.git" fetch --quiet "$root" "$1:refs/heads/main"

	# Git may use no transport but file, so it cannot reach the real host.
	export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$tmp/origin.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module"

	# Other modules come from the user's cache, which is only read, and then from
	# the user's proxies. Neither a proxy nor the checksum database is asked about
	# this module, or about the shorter paths that go tries for a package.
	proxies=$(go env GOPROXY | sed -E 's/(^|[,|])(direct|off)$//')
	GOPROXY="file://$(go env GOMODCACHE)/cache/download${proxies:+,$proxies}"
	export GOPROXY GONOPROXY="${module%/*}" GONOSUMDB="${module%/*}" GOVCS="${module%/*}:git,*:off"
	# With -trimpath the build cache holds across runs, although the module cache moves.
	export GOMODCACHE="$tmp/modules" GOWORK=off GOFLAGS="-modcacherw -trimpath -buildvcs=false"
}
