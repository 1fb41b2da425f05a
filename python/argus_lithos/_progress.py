"""Shows how a long run is getting on."""

import sys
import time
from types import TracebackType

QUIET_SECONDS = 2.0
"""A run that ends sooner shows nothing."""


class Progress:
    """One line on stderr: rewritten on a terminal or in a notebook, and else added now and then."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled and sys.stderr is not None
        self._rewrites = self._enabled and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._started = time.monotonic()
        self._due = self._started + QUIET_SECONDS
        self._width = 0

    def __call__(self, status: str) -> None:
        now = time.monotonic()
        if not self._enabled or now < self._due:
            return
        line = f"lithos, {now - self._started:.0f} s: {status}"
        if self._rewrites:
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
            self._width, self._due = len(line), now + 0.25
        else:
            print(line, file=sys.stderr, flush=True)
            self._due = now + 10

    def __enter__(self) -> "Progress":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._width:
            print(file=sys.stderr)
