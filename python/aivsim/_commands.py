"""run(), sweep(), hunt() and query(). Arrays travel as .npy files in a temporary folder."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from ._program import PathName, Refused, arguments, call
from ._results import Database, Fault, Finding, Hunt, Row, Run, Sweep

Tensors = Optional[Mapping[str, ArrayLike]]
Attributes = Optional[Mapping[str, object]]

_PROGRAM_SUFFIXES = (".asc", ".cpp", ".cc", ".cxx")


def _members(name: str, value: ArrayLike) -> dict[str, Any]:
    """A list of arrays is a tensor list; a list of numbers is one tensor."""
    if isinstance(value, (list, tuple)) and value and all(isinstance(v, np.ndarray) for v in value):
        return {f"{name}[{index}]": member for index, member in enumerate(value)}
    return {name: value}


def _save(option: str, tensors: Tensors, folder: str) -> list[str]:
    words: list[str] = []
    for name, value in (tensors or {}).items():
        for member, array in _members(name, value).items():
            path = Path(folder, f"{option}{len(words)}.npy")
            np.save(path, np.asarray(array), allow_pickle=False)
            words.append(f"--{option}={member}={path}")
    return words


def _output_names(words: list[str], folder: str) -> list[str]:
    """They can depend on the problem, so a run that stops at once is asked for them."""
    brief = arguments({"max_instructions": 1, "trace": "none", "db": Path(folder, "names.db")})
    return [output["name"] for output in call("run", words + brief, quiet=True)[0]["outputs"]]


def run(
    target: PathName,
    *,
    inputs: Tensors = None,
    attrs: Attributes = None,
    expect: Tensors = None,
    outputs: Sequence[str] | None = None,
    db: PathName | None = None,
    **options: object,
) -> Run:
    """Simulates an operator, a folder of Ascend C or a stream once.

    `expect` says what outputs should be, and `outputs` names those to bring back, by default all.
    A fault or a wrong output raises nothing: see `Run.passed`.
    """
    if Path(target).suffix in _PROGRAM_SUFFIXES:
        raise Refused(f"{target} is a program, which only the command `aivsim run` takes")
    database = Database(db)
    with tempfile.TemporaryDirectory(prefix="aivsim-") as folder:
        words = [os.fspath(target), *arguments({"attr": attrs, **options})]
        words += _save("input", inputs, folder) + _save("expect", expect, folder)
        if outputs is None:
            outputs = [] if options.get("timing_only") else _output_names(words, folder)
        paths = {name: Path(folder, f"output{i}.npy") for i, name in enumerate(outputs)}
        result, passed = call("run", words + arguments({"output": paths, "db": database.path}))
        arrays = {name: np.load(path) for name, path in paths.items() if path.exists()}
    return Run(
        passed=passed,
        status=result["status"],
        verified=result["verified"],
        time_us=result["time_us"],
        cycles=result["cycles"],
        faults=[Fault.from_json(fault) for fault in result["faults"]],
        outputs=arrays,
        json=result,
        _database=database,
    )


def sweep(
    target: PathName,
    *,
    inputs: Tensors = None,
    attrs: Attributes = None,
    expect: Tensors = None,
    db: PathName | None = None,
    **options: object,
) -> Sweep:
    """Runs every combination. A list or a range holds values to try, and a tuple is one value."""
    database = Database(db)
    given = arguments({"attr": attrs, "db": database.path, **options}, sweeping=True)
    with tempfile.TemporaryDirectory(prefix="aivsim-") as folder:
        given += _save("input", inputs, folder) + _save("expect", expect, folder)
        result, passed = call("sweep", [os.fspath(target), *given])
    return Sweep(
        passed=passed,
        headline=next((row["headline"] for row in result["verdicts"]), "No point has run"),
        points=result["points"],
        problems=result["problems"],
        rules=result["standings"],
        json=result,
        _database=database,
    )


def hunt(
    target: PathName, *, attrs: Attributes = None, db: PathName | None = None, **options: object
) -> Hunt:
    """Looks for problems on which an operator fails, from the one given or a folder's cases."""
    database = Database(db)
    given = arguments({"attr": attrs, "db": database.path, **options})
    result, passed = call("hunt", [os.fspath(target), *given])
    return Hunt(
        passed=passed,
        findings=[Finding.from_json(finding) for finding in result["findings"]],
        keys=result["keys"],
        json=result,
        _database=database,
    )


def query(
    text: str,
    /,
    *,
    db: PathName = "aivsim.db",
    run: int | None = None,
    core: int | None = None,
    **parameters: object,
) -> list[Row]:
    """The rows of a named query or of SQL. Each other keyword gives a :parameter its value."""
    return Database(db).query(text, parameters, run=run, core=core)
