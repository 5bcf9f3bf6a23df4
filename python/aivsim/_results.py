"""What a run, a sweep and a hunt give back."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ._program import PathName, arguments, call

Row = dict[str, Any]


class Database:
    """The file that holds a result. Unless the user names one, it goes when the result does."""

    def __init__(self, path: PathName | None) -> None:
        if path is None:
            folder = tempfile.mkdtemp(prefix="aivsim-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            path = Path(folder, "aivsim.db")
        self.path = Path(path).absolute()

    def query(self, text: str, parameters: Row, **options: object) -> list[Row]:
        given = arguments({"db": self.path, "param": parameters, **options})
        rows: list[Row] = call("query", [*given, "--", text])[0]
        return rows

    def report(self, path: PathName, **options: object) -> None:
        call("report", arguments({"db": self.path, "output": path, **options}))


@dataclass(frozen=True)
class Fault:
    """A kind of fault at one source line on one core. What does not apply is None."""

    severity: str
    kind: str
    code: str | None
    source: str | None
    related_source: str | None
    stack: list[str]
    core: int | None
    cycle: int | None
    address: int | None
    count: int
    message: str
    waived: bool = False

    @classmethod
    def from_json(cls, fault: Row) -> Fault:
        return cls(**{one.name: fault[one.name] for one in fields(cls) if one.name in fault})

    def __str__(self) -> str:
        return f"{self.source or 'launch'}: {self.severity}: {self.kind}: {self.message}"


@dataclass(frozen=True, eq=False)
class Run:
    """One simulation. `json` has all that `aivsim run --json` prints."""

    passed: bool  # the exit status was 0
    status: str  # "ok", "fault" or "mismatch"
    verified: bool
    time_us: float | None  # None if the kernel stopped short
    cycles: int | None
    faults: list[Fault]
    outputs: dict[str, NDArray[Any]] = field(repr=False)
    json: Row = field(repr=False)
    _database: Database = field(repr=False)

    def query(self, text: str, /, *, core: int | None = None, **parameters: object) -> list[Row]:
        """The rows of a named query, or of SQL in which :run is this run."""
        return self._database.query(text, parameters, run=self.json["run_id"], core=core)

    def report(self, path: PathName) -> None:
        self._database.report(path, run=self.json["run_id"])


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep's results, as rows. `json` has all that `aivsim sweep --json` prints."""

    passed: bool  # the exit status was 0
    headline: str
    points: list[Row] = field(repr=False)
    problems: list[Row] = field(repr=False)
    rules: list[Row] = field(repr=False)  # best first, with the default among them
    json: Row = field(repr=False)
    _database: Database = field(repr=False)

    def query(self, text: str, /, **parameters: object) -> list[Row]:
        """The rows of a named query, or of SQL, that uses :sweep."""
        return self._database.query(text, {"sweep": self.json["sweep_id"], **parameters})

    def report(self, path: PathName) -> None:
        self._database.report(path, sweep=self.json["sweep_id"])


@dataclass(frozen=True)
class Finding:
    """One way in which a hunt saw an operator fail."""

    severity: str
    kind: str  # a fault's, or "wrong_output"
    source: str | None
    message: str
    command: str  # repeats it, on a small problem
    run_id: int

    @classmethod
    def from_json(cls, finding: Row) -> Finding:
        return cls(**{one.name: finding[one.name] for one in fields(cls)})


@dataclass(frozen=True, eq=False)
class Hunt:
    """A hunt's results. `json` has all that `aivsim hunt --json` prints."""

    passed: bool  # the exit status was 0
    findings: list[Finding]
    keys: list[int]  # the tiling keys that were reached
    json: Row = field(repr=False)
    _database: Database = field(repr=False)

    def report(self, path: PathName, finding: Finding) -> None:
        self._database.report(path, run=finding.run_id)
