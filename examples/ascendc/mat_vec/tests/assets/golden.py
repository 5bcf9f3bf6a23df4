"""What MatVec should give. An optional input that is absent comes as None."""

from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray

__golden__ = {"kernel": {"mat_vec": "expected"}}


def expected(
    matrix: NDArray[Any],
    vector: NDArray[Any],
    bias: Optional[NDArray[Any]] = None,
    *,
    alpha: float = 1.0,
    **_: object,
) -> Any:
    y = alpha * (matrix.astype(np.float64) @ vector)
    return (y if bias is None else y + bias).astype(np.float32)
