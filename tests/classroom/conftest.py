import pytest

from lessons_lib.classroom import grading
from lessons_lib.classroom.launcher import Launcher
from lessons_lib.commands import main

WARM_UP = "import seaborn\nfrom lessons_lib.checks import Exercise; Exercise('03').data"


@pytest.fixture(scope="session")
def spare_launchers():
    spares = []
    yield spares
    for launcher in spares:
        launcher.close()


@pytest.fixture(scope="module", autouse=True)
def lend_launchers(spare_launchers):
    """Keep the sandbox from one `lessons grade` to the next, since its imports take seconds.

    Each submission still gets a sealed copy of its own.
    """

    class Borrowed:
        def __init__(self, limits, _):
            self.limits = limits
            self.launcher = spare_launchers.pop() if spare_launchers else Launcher(limits, WARM_UP)

        def __getattr__(self, name):
            return getattr(self.launcher, name)

        def close(self):
            spare_launchers.append(self.launcher)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grading, "Launcher", Borrowed)
        yield


@pytest.fixture
def own_launcher(monkeypatch):
    """For a test of how the sandbox starts."""
    monkeypatch.setattr(grading, "Launcher", Launcher)


@pytest.fixture
def assign(tmp_path):
    """Assign to the roster with this text, in tmp_path / "hw", and return the exit status."""

    def assign(roster, *arguments):
        (tmp_path / "roster.csv").write_bytes(
            roster.encode() if isinstance(roster, str) else roster
        )
        paths = ["--roster", str(tmp_path / "roster.csv"), "--out", str(tmp_path / "hw")]
        return main(["assign", *paths, *(arguments or ["03"])])

    return assign
