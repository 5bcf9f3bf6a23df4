"""Turns keywords into the program's options, and runs it for its JSON."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Union

import numpy as np

PathName = Union[str, "os.PathLike[str]"]

# Outside a sweep, only for these does a list stand for giving the option several times.
_REPEATED = {"I", "D", "with", "waive"}


class Error(RuntimeError):
    """The program could not be run, or the host failed it. A kernel's fault is not an Error."""


class Refused(Error):
    """The program refused the request, and the message says why."""


def _literal(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{','.join(map(_literal, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)


def _plain(value: object) -> object:
    """NumPy's values as Python's."""
    if isinstance(value, (list, tuple)):
        items = [_plain(item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value


def _text(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, range):
        return f"{value[0]}:{value[-1]}:{value.step}" if value else ""
    if name == "dtype" and isinstance(value, type):
        return np.dtype(value).name
    if name == "shape" and isinstance(value, (list, tuple)):
        return "x".join(map(str, value)) or "scalar"
    if name == "range" and isinstance(value, (list, tuple)):
        return ",".join(map(str, value))
    return value if isinstance(value, str) else _literal(value)


def _texts(name: str, value: object, sweeping: bool) -> list[str]:
    if isinstance(value, Mapping):
        return [
            f"{key}={text}" for key, item in value.items() for text in _texts(name, item, sweeping)
        ]
    value = _plain(value)
    several = name in _REPEATED or (sweeping and name not in ("range", "value"))
    items = value if several and isinstance(value, list) else [value]
    if not items:
        raise ValueError(f"the list for {name} is empty")
    return [_text(name, item) for item in items if item is not None]


def arguments(options: Mapping[str, object], *, sweeping: bool = False) -> list[str]:
    """In a sweep, a list holds the values to try, and a tuple is one value."""
    words = []
    for keyword, value in options.items():
        name = keyword.rstrip("_").replace("_", "-")
        if value is True:
            words.append(f"--{name}")
        elif value is not False and not (name in _REPEATED and value == []):
            start = f"-{name}" if len(name) == 1 else f"--{name}="
            words += [start + text for text in _texts(name, value, sweeping)]
    return words


def call(command: str, words: Iterable[str], *, quiet: bool = False) -> tuple[Any, bool]:
    """The command's JSON document, and whether its exit status was 0.

    What the program writes to standard error goes to sys.stderr, unless `quiet`, or into the Error.
    """
    program = os.environ.get("AIVSIM") or "aivsim"
    try:
        done = subprocess.run(
            [program, command, "--json", *words],
            env={"PYTHON": sys.executable, **os.environ},  # for goldens, as this one has NumPy
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise Error(
            f"cannot run {program}: {error.strerror}; put aivsim on the PATH, or set $AIVSIM"
        ) from error
    if done.returncode not in (0, 1):
        message = done.stderr.strip() or f"{program} ended with status {done.returncode}"
        raise (Refused if done.returncode == 2 else Error)(message.removeprefix("aivsim: error: "))
    if not quiet:
        sys.stderr.write(done.stderr)
    try:
        return json.loads(done.stdout), done.returncode == 0
    except ValueError as error:
        raise Error(f"{program} printed no JSON; is it aivsim?") from error
