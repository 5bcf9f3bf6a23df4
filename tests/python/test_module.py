"""The Python module, against the real program."""

import gc
import re
import tempfile
from pathlib import Path

import numpy as np
import pytest

import aivsim

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.mark.parametrize(
    "x",
    [
        np.arange(-60, 60, dtype=np.float16).reshape(10, 12),
        np.arange(-60, 60, dtype=np.float32).reshape(10, 12).T,
        np.arange(-60, 60, dtype=">f4")[::3],
    ],
)
def test_arrays_go_in_and_come_out_however_they_are_laid_out(x):
    run = aivsim.run("abs", inputs={"x": x})
    assert run.passed and run.verified and run.status == "ok" and run.time_us > 0
    assert run.outputs["y"].dtype.name == x.dtype.name
    np.testing.assert_array_equal(run.outputs["y"], np.abs(x))


def test_bfloat16_travels_as_its_bits():
    bits = np.array([0xBF80, 0x4000], np.uint16)  # -1 and 2
    run = aivsim.run("abs", inputs={"x": bits}, dtype="bfloat16")
    assert run.outputs["y"].view(np.uint16).tolist() == [0x3F80, 0x4000]


def test_attributes_and_the_chip_reach_the_operator():
    x = np.arange(1, 6, dtype=np.int32)
    run = aivsim.run("diag_flat", inputs={"x": x}, attrs={"diagonal": np.int64(-2)}, chip="910b")
    assert run.json["chip"].startswith("Ascend910B")
    np.testing.assert_array_equal(run.outputs["y"], np.diagflat(x, -2))


def test_a_list_of_arrays_is_a_tensor_list_and_expect_verifies():
    a, b = np.arange(100, dtype=np.float32), np.ones(100, np.float32)
    problem = {"inputs": {"x": [a, b]}, "attrs": {"weights": [0.5, -2]}}
    run = aivsim.run(EXAMPLES / "weighted_sum.c", **problem, expect={"y": a / 2 - 2})
    assert run.verified
    wrong = aivsim.run(EXAMPLES / "weighted_sum.c", **problem, expect={"y": a}, outputs=["y"])
    assert not wrong.passed and wrong.status == "mismatch"
    np.testing.assert_array_equal(wrong.outputs["y"], a / 2 - 2)


def test_a_golden_runs_with_this_python(monkeypatch):
    monkeypatch.delenv("PYTHON", raising=False)
    golden = EXAMPLES / "weighted_sum.py"
    assert aivsim.run(EXAMPLES / "weighted_sum.c", shape={"x[1]": 64}, golden=golden).verified


def test_a_stream_gives_its_outputs():
    Path("odd = name.aiv").write_text(
        "gm x 32 dtype=float32\ngm y 32 out dtype=float32\n"
        "copy_in ub=0 gm=x bytes=32\nbarrier all\ncopy_out gm=y ub=0 bytes=32\n"
    )
    x = np.arange(8, dtype=np.float32)
    np.testing.assert_array_equal(aivsim.run("odd = name.aiv", inputs={"x": x}).outputs["y"], x)


def test_a_fault_is_a_result():
    run = aivsim.run("diag_flat", shape=100, variant="scatter")
    assert not run.passed and run.time_us is None and run.outputs == {}
    assert (run.faults[0].kind, run.faults[0].code) == ("ub_misaligned", "340")
    assert str(run.faults[0]).startswith("ops/diag_flat/kernel.c:")


def test_keywords_become_options():
    run = aivsim.run(
        "abs", shape=(4, 8), dtype=np.float16, range=(-1, 1), set={"tile": 128},
        chip_set={"clock_mhz": 1000}, timing_only=True, keep_going=False, seed=None,
    )
    assert run.json["inputs"] == [{"name": "x", "dtype": "float16", "shape": "4x8"}]
    assert run.json["settings"]["tile"] == 128 and run.outputs == {}
    assert run.time_us == pytest.approx(run.cycles / 1000)


def test_errors_name_their_cause(monkeypatch):
    with pytest.raises(aivsim.Refused, match="did you mean '--tile'"):
        aivsim.run("abs", shape=8, tiel=1)
    with pytest.raises(ValueError, match="tile is empty"):
        aivsim.sweep("abs", shape=8, tile=[])
    Path("broken.c").write_text("int f(void) { return nowhere; }\n")
    with pytest.raises(aivsim.Refused, match="broken.c:1"):
        aivsim.run("broken.c", shape=8)
    with pytest.raises(aivsim.Refused, match="sums.asc is a program"):
        aivsim.run("sums.asc")
    monkeypatch.setenv("AIVSIM", "./missing")
    with pytest.raises(aivsim.Error, match=r"cannot run \./missing"):
        aivsim.run("abs", shape=8)


def test_a_sweep_gives_rows():
    sweep = aivsim.sweep(
        "diag_flat", shape=[(4, 8), 100], attrs={"diagonal": [0, 1]}, cores=range(1, 4, 2)
    )
    tried = {tuple(p["settings"][k] for k in ("shape", "diagonal", "cores")) for p in sweep.points}
    assert tried == {(s, d, c) for s in ("4x8", "100") for d in (0, 1) for c in (1, 3)}
    assert "4 problems" in sweep.headline
    assert sorted(rule["options"] for rule in sweep.rules) == ["", "--cores 1", "--cores 3"]
    assert len(sweep.query("best")) == 4
    sweep.report("sweep.html")
    assert "data-rules" in Path("sweep.html").read_text()


def test_a_hunt_gives_its_findings():
    hunt = aivsim.hunt("diag_flat", shape=8, variant="scatter", runs=8, max_elements=4096)
    assert not hunt.passed and [one.kind for one in hunt.findings] == ["ub_misaligned"]
    assert hunt.findings[0].command.startswith("aivsim run diag_flat")
    hunt.report("finding.html", hunt.findings[0])
    assert "ub_misaligned" in Path("finding.html").read_text()


def test_a_query_is_of_its_own_run():
    first, second = (aivsim.run("abs", shape=n, db="runs.db") for n in (100, 200_000))
    assert first.query("summary")[0]["cycles"] == first.cycles != second.cycles
    assert len(second.query("hot-lines", limit=1)) == 1
    sql = "-- a remark\nSELECT shape, :text AS text FROM runs WHERE id = :run"
    rows = aivsim.query(sql, db="runs.db", run=1, text="a'=\"b")
    assert rows == [{"shape": "100", "text": "a'=\"b"}]


def test_nothing_is_left_behind():
    run = aivsim.run("abs", shape=8)
    assert run.query("runs")
    del run
    gc.collect()
    assert list(Path().iterdir()) == []


def test_the_module_has_the_programs_version():
    version = aivsim.run("abs", shape=8).query("SELECT version FROM runs")[0]["version"]
    assert f'version = "{version}"' in (ROOT / "python/pyproject.toml").read_text()


def test_the_manuals_example_runs():
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S):
        exec(code, {})
    assert Path("report.html").exists()
