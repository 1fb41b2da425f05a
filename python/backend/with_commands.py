"""Maturin's build backend, with `argusc` and `lithos` added to the wheel as native programs.

Maturin builds either a module or programs. It does pack whatever is in its data folder, so the
programs are built first and put there.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import maturin

SCRIPTS = Path(__file__).parent / "data" / "scripts"


def build_commands(config_settings: Mapping[str, Any] | None) -> None:
    """Builds both commands, with the profile and for the target that maturin is asked for."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    asked, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(config_settings))
    # Naming the module's crate gives the dependencies the same features in both builds.
    command = ["cargo", "build", "--locked", "--bins", "--message-format", "json-render-diagnostics"]
    command += ["-p", "argus-lithos", "-p", "argus-lithos-python", "--features", "extension"]
    command += ["--profile", asked.profile, *(["--target", asked.target] if asked.target else [])]
    if not shutil.which("cargo"):
        raise SystemExit("Building argus-lithos needs Rust, from https://rustup.rs")
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    for message in map(json.loads, messages.splitlines()):
        if message.get("executable"):
            shutil.copy(message["executable"], SCRIPTS)


def hook(maturin_hook: Callable[..., str], *, with_commands: bool) -> Callable[..., str]:
    """One of maturin's hooks, run while the data folder exists."""

    @wraps(maturin_hook)
    def run(directory: str, config_settings: Mapping[str, Any] | None = None, *more: Any, **named: Any) -> str:
        SCRIPTS.mkdir(parents=True, exist_ok=True)
        try:
            if with_commands:
                build_commands(config_settings)
            return maturin_hook(directory, config_settings, *more, **named)
        finally:
            shutil.rmtree(SCRIPTS.parent)

    return run


build_wheel = hook(maturin.build_wheel, with_commands=True)
build_editable = hook(maturin.build_editable, with_commands=True)
build_sdist = hook(maturin.build_sdist, with_commands=False)
prepare_metadata_for_build_wheel = hook(maturin.prepare_metadata_for_build_wheel, with_commands=False)
prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel
