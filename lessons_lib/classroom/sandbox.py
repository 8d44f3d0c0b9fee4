"""The command that starts a Python for one submission, shut inside bubblewrap."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import lessons_lib

PACKAGE = Path(lessons_lib.__file__).resolve().parent
SCRATCH_BYTES = 100_000_000
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"]


def environment(home: str) -> dict[str, str]:
    """The only variables that a submission sees."""
    inherited = {
        name: os.environ[name] for name in ("SYSTEMROOT", "OPENBLAS_CORETYPE") if name in os.environ
    }
    return inherited | {
        "HOME": home,
        "USERPROFILE": home,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), site.getusersitepackages()]),
        "PYTHONUTF8": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Each submission gets one core, since several are graded at once.
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"),
    }


def wrapper(private: Sequence[Path] = ()) -> list[str]:
    """What to put before a command so that it has no network, and sees only Python and /tmp.

    A `private` path stays hidden even if it lies within a folder that Python needs.
    """
    python = {sys.prefix, sys.base_prefix, site.getusersitepackages(), str(PACKAGE)}
    visible = [*_SYSTEM, *sorted(python)]
    command = [
        shutil.which("bwrap") or "bwrap",
        "--unshare-all",
        "--die-with-parent",
        "--new-session",
    ]
    command += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        command += ["--size", str(SCRATCH_BYTES), "--tmpfs", scratch]
    for folder in visible:
        command += ["--ro-bind-try", folder, folder]
    for path in map(Path.resolve, private):
        if any(path.is_relative_to(folder) for folder in visible):
            hidden = str(path)
            command += (
                ["--tmpfs", hidden, "--remount-ro", hidden]
                if path.is_dir()
                else ["--ro-bind", "/dev/null", hidden]
            )
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp"]


def why_unavailable() -> str:
    """Why submissions cannot be sandboxed on this machine, or nothing if they can."""
    if not shutil.which("bwrap"):
        return "bubblewrap (bwrap) is not installed; it runs on Linux only"
    trial = [*wrapper(), sys.executable, "-c", "import lessons_lib"]
    result = subprocess.run(
        trial, env=environment("/tmp"), capture_output=True, text=True, check=False
    )
    return f"bubblewrap does not work here: {result.stderr.strip()}" if result.returncode else ""
