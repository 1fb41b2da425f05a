#!/usr/bin/env bash
# Exported Python must agree with the interpreter, and the wheel must build, install and pass its tests,
# in a new environment outside the checkout.
set -euo pipefail
python3 -c 'import ensurepip' 2>/dev/null || .ci/install python3-venv
cargo test --workspace --locked --test exports -- --ignored
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/env"
. "$work/env/bin/activate"

pip wheel --quiet --no-deps --wheel-dir "$work" --config-settings=build-args="--profile dev" .
pip install --quiet "$work"/argus_lithos-*-abi3-*.whl -r python/requirements-dev.txt
cargo clippy --locked -p argus-lithos-python --features extension -- -D warnings

ruff check --no-cache .
ruff format --no-cache --check .
mypy --cache-dir "$work/mypy"
cd "$work"
python -m mypy.stubtest argus_lithos._native
# One of scikit-learn's checks is skipped without this.
SCIPY_ARRAY_API=1 pytest -q -rs -p no:cacheprovider "$root/python/tests"
