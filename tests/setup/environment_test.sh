#!/usr/bin/env bash
# Runs scripts/environment.sh on a PATH with no installer, against local files in place of the network.
set -euo pipefail
library=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../scripts/environment.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checkout="$scratch/a checkout"
mkdir -p "$scratch/bin" "$checkout"
for tool in bash chmod curl dirname mkdir mv rm sha256sum uname; do ln -s "$(command -v "$tool")" "$scratch/bin/"; done
echo 'dependencies: []' >"$checkout/environment.yml"

# Stands in for an installer: logs its name, and makes the prefix that it is asked for.
cat >"$scratch/release" <<'INSTALLER'
#!/usr/bin/env bash
echo "${0##*/}" >>"$CALLS"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2"
INSTALLER
checksum=$(sha256sum <"$scratch/release")

set_up() {
  : >"$scratch/calls"
  # shellcheck disable=SC2016 # The inner shell expands these.
  env -i PATH="$scratch/bin" CALLS="$scratch/calls" WARPGLASS_MICROMAMBA_URL="file://$scratch/$1" \
    WARPGLASS_MICROMAMBA_SHA256="$2" bash -euc 'source "$0"; ensure_environment "$1" "$1/environment.yml" "$1/.env"' \
    "$library" "$checkout" >"$scratch/out" 2>"$scratch/err" && status=0 || status=$?
}

expect() {
  local claim=$1
  shift
  "$@" || {
    echo "FAILED: $claim"
    cat "$scratch/err"
    exit 1
  }
  echo "ok: $claim"
}

set_up absent "${checksum%% *}"
expect "a failed fetch is reported" grep -q 'could not fetch micromamba' "$scratch/err"

set_up release 0000
expect "a wrong checksum stops the set-up" test "$status" = 2
expect "it says why" grep -q checksum "$scratch/err"
expect "the file is neither kept nor run" test -z "$(ls "$checkout/.tools")$(cat "$scratch/calls")"

set_up release "${checksum%% *}"
expect "with the right checksum, the fetched micromamba installs" test "$status $(cat "$scratch/calls")" = "0 micromamba"
expect "stdout stays free for Warpglass" test ! -s "$scratch/out"

set_up absent 0000
expect "a second start installs nothing" test "$status $(cat "$scratch/calls")" = "0 "

for installer in conda mamba micromamba; do
  install -m 755 "$scratch/release" "$scratch/bin/$installer"
  echo "# for $installer" >>"$checkout/environment.yml"
  set_up absent 0000
  expect "a changed environment.yml is installed with $installer" test "$status $(cat "$scratch/calls")" = "0 $installer"
done

cp -r "$(dirname "$library")" "$(dirname "$library")/../run" "$checkout"
"$checkout/run" 2>"$scratch/err" && status=0 || status=$?
expect "./run explains a path with spaces" grep -q 'path with no spaces' "$scratch/err"
