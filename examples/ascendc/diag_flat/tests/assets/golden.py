"""What DiagFlat should give. TTK and aivsim pass the inputs in order, and attributes by name."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

__golden__ = {"kernel": {"diag_flat": "expected"}}


def expected(x: NDArray[Any], *, diagonal: int = 0, **_: object) -> NDArray[Any]:
    return np.diagflat(x, diagonal)
