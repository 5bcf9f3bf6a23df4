"""Runs the aivsim program, with NumPy arrays in and out.

    run = aivsim.run("abs", inputs={"x": x}, chip="910b")
    run.outputs["y"], run.time_us, run.faults

The program is $AIVSIM, or else the `aivsim` on the PATH. Any of its options can be given as a
keyword: `tile=4096`, `keep_going=True`, `const={"TILE": 256}`.
"""

from ._commands import hunt, query, run, sweep
from ._program import Error, Refused
from ._results import Fault, Finding, Hunt, Row, Run, Sweep

__all__ = [
    "Error",
    "Fault",
    "Finding",
    "Hunt",
    "Refused",
    "Row",
    "Run",
    "Sweep",
    "hunt",
    "query",
    "run",
    "sweep",
]
