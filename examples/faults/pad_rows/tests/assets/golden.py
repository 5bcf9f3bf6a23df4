"""What PadRows should give."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def golden(x: NDArray[Any], *, zeros: int) -> NDArray[Any]:
    return np.pad(x, ((0, 0), (0, zeros)))
