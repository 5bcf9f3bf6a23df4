"""What Add should give."""

from typing import Any

from numpy.typing import NDArray

__golden__ = {"kernel": {"add": "expected"}}


def expected(x: NDArray[Any], y: NDArray[Any], **_: object) -> Any:
    return x + y
