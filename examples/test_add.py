"""A kernel's tests in pytest: right on its tails, free of faults, and well tiled."""

from pathlib import Path

import numpy as np
import pytest

import aivsim

ADD = Path(__file__).parent / "add.c"  # or a folder of Ascend C


@pytest.mark.parametrize("chip", ["950", "910b"])
@pytest.mark.parametrize("length", [1, 2047, 100_001])
def test_it_adds(chip, length):
    x, y = np.random.default_rng(length).standard_normal((2, length), np.float32)
    run = aivsim.run(ADD, inputs={"x": x, "y": y}, chip=chip)
    assert not run.faults
    np.testing.assert_array_equal(run.outputs["z"], x + y)


def test_no_tile_is_far_faster_than_its_own():
    sweep = aivsim.sweep(ADD, shape=1_000_000, tile=[512, 2048, 8192])
    assert sweep.problems[0]["speedup"] < 1.2, sweep.headline
