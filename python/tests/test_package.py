"""What holds for the package as a whole."""

import multiprocessing
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from argus_lithos import Regressor, __version__, _progress

X = np.random.default_rng(0).random((200, 3))
NOISE = np.random.default_rng(1).random(200)


def test_both_commands_are_on_the_path(lithos):
    assert lithos("--version").split() == ["lithos", __version__]
    Path("walk.argus").write_text("procedure main { bark; forward; turn; forward; }")
    subprocess.run(["argusc", "verify", "walk.argus", "--exercise", "corner"], check=True)


def test_the_manuals_examples_run(root, lithos):
    page = (root / "docs/lithos-python.md").read_text()
    examples, names = re.findall(r"```python\n(.*?)```", page, re.DOTALL), {}
    assert len(examples) >= 4
    for example in examples:
        exec(example, names)


def test_ctrl_c_ends_a_fit_that_would_never_end():
    """Only a thread that gets the GIL during the fit can send it."""
    # A background job starts with SIGINT ignored, and Python then leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    estimator = Regressor(generations=2**60)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        estimator.fit(X, NOISE)
    assert not hasattr(estimator, "genome_")


def test_a_long_fit_shows_progress_unless_asked_not_to(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    Regressor(time_limit=0.2).fit(X, NOISE)
    assert "generation" in capsys.readouterr().err
    Regressor(time_limit=0.2, verbose=False).fit(X, NOISE)
    assert capsys.readouterr().err == ""


def champion(_=None):
    return Regressor(generations=2, random_state=1, n_jobs=2).fit(X, NOISE).genome_


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_starts_threads_of_its_own():
    expected = champion()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(champion).get(timeout=120) == expected
