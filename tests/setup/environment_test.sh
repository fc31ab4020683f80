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

# Stands in for an installer that logs its arguments, and ends with $OUTCOME.
cat >"$scratch/bin/micromamba" <<'INSTALLER'
#!/usr/bin/env bash
echo "$*" >>"$CALLS"
echo "the installer's own words"
exit "${OUTCOME:-0}"
INSTALLER
echo '  - cuda-version=12.9' >>"$checkout/environment.yml"

# add_cublas [NAME=VALUE...]
add_cublas() {
  : >"$scratch/calls"
  # shellcheck disable=SC2016 # The inner shell expands these.
  env -i PATH="$scratch/bin" CALLS="$scratch/calls" WARPGLASS_MICROMAMBA_URL="file://$scratch/absent" "$@" \
    bash -euc 'source "$0"; nvidia_driver_file=$2; ensure_cublas "$1" "$1/environment.yml" "$1/.env"' \
    "$library" "$checkout" "$scratch/driver" >"$scratch/out" 2>"$scratch/err" && status=0 || status=$?
}

add_cublas
expect "without an NVIDIA driver, cuBLAS is left out" test "$status $(cat "$scratch/calls")" = "0 "
touch "$scratch/driver"
add_cublas WARPGLASS_CUBLAS=no
expect "it can be declined" test "$status $(cat "$scratch/calls")" = "0 "
add_cublas
expect "with a driver, it is installed for the environment's CUDA" \
  grep -q "^install .*--prefix $checkout/.env .* libcublas cuda-version=12.9$" "$scratch/calls"
expect "stdout stays free then too" test "$status $(cat "$scratch/out")" = "0 "
add_cublas
expect "a second start does not install it again" test "$status $(cat "$scratch/calls" "$scratch/err")" = "0 "

rm "$checkout/.env/.cublas-tried" "$scratch/driver"
install -m 755 /dev/null "$scratch/bin/nvidia-smi"
add_cublas OUTCOME=1
expect "a failed install does not stop the start" test "$status" = 0
expect "it says how to try again" grep -q 'To try again, delete .*/.cublas-tried' "$scratch/err"
add_cublas OUTCOME=1
expect "and is not repeated at each start" test "$status $(cat "$scratch/calls")" = "0 "

rm -r "$checkout/.env/.cublas-tried" "$checkout/.tools" "$scratch"/bin/{micromamba,mamba,conda}
add_cublas
expect "nor does the lack of an installer stop it" test "$status $(grep -c 'cuBLAS could not' "$scratch/err")" = "0 1"

cp -r "$(dirname "$library")" "$(dirname "$library")/../run" "$checkout"
"$checkout/run" 2>"$scratch/err" && status=0 || status=$?
expect "./run explains a path with spaces" grep -q 'path with no spaces' "$scratch/err"
