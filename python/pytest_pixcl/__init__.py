"""pixcl's plugin for pytest: the fixture `pixcl_snapshot`.

pytest loads it into every run wherever pixcl is installed. So it is apart from the package pixcl,
which it imports, with NumPy, only once a test asks for the fixture. Until then it uses
nothing that pytest 6 lacks.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pixcl.testing import Snapshot, _Session

_UPDATE = "--update-snapshots"
_RUN = "pixcl-run"


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "the folder for the report on pictures' snapshots, by default pixcl-report"
    parser.getgroup("pixcl").addoption("--pixcl-report", metavar="DIR", help=about)
    parser.addini("pixcl_report", about, default="pixcl-report")


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(
    parser: pytest.Parser, args: list[str]
) -> Generator[None, Any, None]:
    """Other plugins and conftest files have an --update-snapshots too, and pytest stops if one is
    added twice. So it is added last, and only if it is wanted and nobody has."""
    outcome = yield
    if outcome.excinfo or not {_UPDATE, "--help", "-h"}.intersection(args):
        return
    try:
        is_free = _UPDATE in parser.parse_known_and_unknown_args([_UPDATE])[1]
    except pytest.UsageError:  # it is another's, and needs a value
        is_free = False
    if is_free:
        about = "replace the baselines of pictures that differ, and create missing ones"
        parser.getgroup("pixcl").addoption(_UPDATE, action="store_true", help=about)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Run(config), _RUN)


@pytest.fixture
def pixcl_snapshot(request: pytest.FixtureRequest) -> Snapshot:
    """Call it with a picture, to compare that with its baseline."""
    from pixcl.testing import Snapshot

    run = request.config.pluginmanager.get_plugin(_RUN)
    assert isinstance(run, _Run)
    within = [n.name for n in request.node.listchain() if isinstance(n, pytest.Class | pytest.Item)]
    return Snapshot(run.session(), request.node.path, "::".join(within))


def _report_folder(config: pytest.Config) -> Path:
    given = config.getoption("--pixcl-report")
    start = config.invocation_params.dir if given else config.rootpath
    folder = Path(start, given or config.getini("pixcl_report"))
    if not folder.exists():
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_text("*\n")
    return folder


class _Run:
    """One process's part in a run."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        # What all the processes agree on.
        self.shared: dict[str, Any] = getattr(config, "workerinput", {}).get("pixcl") or {
            "scratch": os.path.join(tempfile.gettempdir(), f"pixcl-{os.urandom(16).hex()}"),
            "updates": config.getoption(_UPDATE, False) is True,
            "creates": os.environ.get("CI", "").lower() in ("", "0", "false"),
        }
        self.scratch = Path(self.shared["scratch"])
        self.summary: list[str] = []
        self.errors: list[str] = []

    def session(self) -> _Session:
        from pixcl.testing import _Session

        shared = self.shared
        return _Session(self.config.rootpath, self.scratch, shared["updates"], shared["creates"])

    def write_baselines_and_report(self) -> None:
        report = _report_folder(self.config)
        found = self.session().finish(report)
        if found is None:
            return
        tally = ", ".join(f"{count} {status}" for status, count in found.counts.items() if count)
        written = sum(pair.updated for pair in found.pairs)
        self.summary.append(tally + (f"; baselines written: {written}" if written else ""))
        self.summary.append(f"report: {(report / 'index.html').as_uri()}")
        self.errors += [pair.error for pair in found.pairs if pair.error]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """xdist's, for each of its workers."""
        node.workerinput["pixcl"] = self.shared

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self.config, "workerinput") or not self.scratch.exists():
            return
        from pixcl import Error

        try:
            self.write_baselines_and_report()
        except (Error, OSError) as error:
            self.errors.append(str(error))
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
        if self.errors and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if lines := self.summary + [f"error: {error}" for error in self.errors]:
            terminalreporter.section("pixcl snapshots")
            for line in lines:
                terminalreporter.line(line)
