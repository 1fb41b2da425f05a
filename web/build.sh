#!/usr/bin/env bash
# Writes the Argus environment as a folder of static files. A course that is in the folder is left alone.
#
# It needs Rust's wasm32-unknown-unknown target and, for the disassembler under the hood, clang and
# wasi-libc. WASI_INCLUDE and WASI_LIB_DIR say where that is, if not where Debian puts it.
set -euo pipefail
[ $# = 1 ] || { echo "usage: web/build.sh DIR" >&2; exit 2; }
mkdir -p -- "$1"
site=$(cd -- "$1" && pwd)
cd "$(dirname "$0")/.."

export WASI_LIB_DIR=${WASI_LIB_DIR:-/usr/lib/wasm32-wasi}
include=${WASI_INCLUDE:-/usr/include/wasm32-wasi}
export CFLAGS_wasm32_unknown_unknown="-isystem $include -D__wasi__"
target=wasm32-unknown-unknown

fail() { echo "error: $1" >&2; exit 2; }
[ -d "$(rustc --print target-libdir --target $target)" ] || fail "run \`rustup target add $target\` first"
[ -d "$include" ] && command -v clang >/dev/null ||
    fail "clang or wasi-libc is missing; on Debian or Ubuntu, \`apt install clang llvm wasi-libc\`"
if [ -e "$site/index.html" ] && [ ! -e "$site/argus.wasm" ]; then
    fail "$site holds another site, whose files would be overwritten; choose another folder"
fi

# Nothing reaches the folder unless both modules build.
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
module() {
    cargo build --locked -p argus-web --target $target --profile web --features "$2"
    cp "${CARGO_TARGET_DIR:-target}/$target/web/argus_web.wasm" "$staging/$1"
}
module argus.wasm ""
module hood.wasm hood

cp crates/argus-ide/src/page/*.{html,css,js,svg} "$staging"
cp web/page/*.js "$staging"
build=$(cat "$staging"/* | cksum | cut -d ' ' -f 1)
files=$(cd "$staging" && ls | grep -v -x -e hood.wasm -e index.html | tr '\n' ' ')
sed -e "s|@BUILD@|$build|" -e "s|@FILES@|$files./|" web/offline.js >"$staging/offline.js"
cp "$staging"/* "$site"
echo "The site is in $site"
