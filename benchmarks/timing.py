"""Time two ways of doing one job, turn about, so that both meet the same machine."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

SCRIPTS = Path(sys.executable).parent
_SHORTEST_ROUND = 0.05  # seconds


def seconds(job: Callable[[], Any]) -> float:
    """How long one call takes."""
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def _seconds_per_call(job: Callable[[], Any]) -> float:
    """A quick job is called many times over, since one call would mostly time a cold cache."""
    times = [seconds(job)]
    while sum(times) < _SHORTEST_ROUND:
        times.append(seconds(job))
    return median(times)


def race(work: str, ours: Callable[[], Any], peer: Callable[[], Any], rounds: int = 5) -> None:
    """Print the median time of each."""
    times = [(_seconds_per_call(ours), _seconds_per_call(peer)) for _ in range(rounds)]
    report(work, *(median(column) for column in zip(*times, strict=True)))


def report(work: str, ours: float, peer: float) -> None:
    """Print one row of the results."""
    speed_up = f"{peer / ours:.1f}" if peer >= ours else f"{peer / ours:.2f}"
    print(f"| {work} | {_spoken(ours)} | {_spoken(peer)} | {speed_up}× |", flush=True)


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Run a command, and return what it prints."""
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def _spoken(duration: float) -> str:
    return f"{duration:.3g} s" if duration >= 1 else f"{1000 * duration:.3g} ms"
