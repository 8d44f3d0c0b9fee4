"""Run one submission's cells in a worker, and carry on when a cell hangs or kills it."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from lessons_lib.checks.questions import Case, Observation
from lessons_lib.classroom import sandbox

STOPPED = "Stopped:"
_MAX_REPLY = 5_000_000  # bytes
_CELLS_OF_PATIENCE = 15  # a whole submission may take this many times one cell's limit


@dataclass(frozen=True)
class Limits:
    """How submissions are run. An empty `wrapper` means no sandbox."""

    wrapper: Sequence[str]
    seconds: float = 20
    megabytes: int = 2000
    cancelled: threading.Event = field(default_factory=threading.Event)


class StoppedError(Exception):
    """The submission could not be run to its end, so it has no mark."""


class Session:
    """A Python that remembers its cells, so that it can be rebuilt without one that went wrong."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._deadline = time.monotonic() + 60 + _CELLS_OF_PATIENCE * limits.seconds
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._worker: Any = None
        self._history: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
        self._scratch.cleanup()

    def run(self, source: str, seconds: float | None = None) -> dict[str, Any]:
        """Run a cell, and return its `text`, its `images` and, if it failed, its `failure`."""
        reply = self._request(source, None, seconds)
        if self._worker is not None:
            self._history.append(source)
        return reply

    def observe(self, name: str, cases: Sequence[Case]) -> Observation:
        """What the variable `name` holds, or returns for each case."""
        return self._request(name, list(cases))

    def _request(
        self, source: str, cases: list[Case] | None, seconds: float | None = None
    ) -> dict[str, Any]:
        while self._worker is None:
            self._start()
        return self._exchange(pickle.dumps((source, cases)), seconds or self._limits.seconds)

    def _start(self) -> None:
        limits = self._limits
        command = [
            sys.executable,
            "-m",
            "lessons_lib.classroom.worker",
            str(limits.megabytes * 10**6),
        ]
        self._worker = subprocess.Popen(
            [*limits.wrapper, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._scratch.name,
            env=sandbox.environment("/tmp" if limits.wrapper else self._scratch.name),
            start_new_session=True,
        )
        if self._exchange(b"", 60):
            raise StoppedError("Python did not start: try a larger --memory")
        for position, source in enumerate(self._history):
            self._exchange(pickle.dumps((source, None)), 60 + limits.seconds)
            if self._worker is None:  # it passed once, by chance
                del self._history[position]
                return

    def _exchange(self, request: bytes, seconds: float) -> dict[str, Any]:
        lines: list[bytes] = []
        talk = threading.Thread(target=_talk, args=(self._worker, request, lines), daemon=True)
        talk.start()
        limit = time.monotonic() + seconds
        while talk.is_alive() and time.monotonic() < limit and not self._limits.cancelled.is_set():
            talk.join(0.1)
        if self._limits.cancelled.is_set() or time.monotonic() > self._deadline:
            raise StoppedError("it used up the time allowed for a whole submission")
        with suppress(ValueError, IndexError, RecursionError):
            if isinstance(reply := json.loads(lines[0]), dict):
                return reply
        cause = (
            f"ran for over {seconds:g} seconds"
            if talk.is_alive()
            else "crashed Python, or gave too much output"
        )
        self._close()
        return {"failure": f"{STOPPED} it {cause}."}

    def _close(self) -> None:
        if (worker := self._worker) is not None:
            self._worker = None
            with suppress(OSError):
                os.killpg(worker.pid, signal.SIGKILL) if os.name == "posix" else worker.kill()
            worker.wait()
            for pipe in (worker.stdin, worker.stdout):
                with suppress(OSError):
                    pipe.close()


def _talk(worker: Any, request: bytes, lines: list[bytes]) -> None:
    with suppress(OSError, ValueError):
        worker.stdin.write(request)
        worker.stdin.flush()
        lines.append(worker.stdout.readline(_MAX_REPLY))
