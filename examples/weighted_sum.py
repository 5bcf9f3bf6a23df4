"""The golden of weighted_sum.c: give it to --golden."""

from typing import Any, List, Optional

__golden__ = {"kernel": {"weighted_sum": "weighted_sum_golden"}}


def weighted_sum_golden(
    x: List[Any], bias: Any = None, *, weights: Optional[List[float]] = None
) -> Any:
    total = sum(weight * term for weight, term in zip(weights or [1.0] * len(x), x))
    return total if bias is None else total + bias
