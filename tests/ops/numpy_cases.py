"""NumPy's side of test_program.c, which runs it in an empty folder.

    numpy_cases.py write GROUP   saves each case's input, and prints the arguments of its run
    numpy_cases.py check GROUP   compares each case's output with NumPy's answer
"""
import sys

import numpy as np

DIAG_TYPES = "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8".split()
random = np.random.default_rng(1)


def any_bits(shape, dtype):
    """Every bit pattern is as likely as any other, so NaN payloads and subnormals turn up."""
    if dtype == "?":
        return random.integers(0, 2, shape).astype(bool)
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(random.bytes(size), dtype).reshape(shape)


def extremes(dtype):
    limits = np.finfo(dtype)
    values = np.array([0, limits.smallest_subnormal, limits.tiny, 1, 1.5, 3, limits.max / 2,
                       limits.max, np.inf, np.nan], dtype)
    return np.concatenate([values, -values])


# A case is the arguments, the input, the answer, and the ulps allowed (None: the same bits).
def diag():
    for i, dtype in enumerate(DIAG_TYPES + ["?"]):
        chip = ("950", "910b")[i % 2]  # each size of element meets each chip
        x = any_bits((70, 45), dtype)
        yield f"diag_v2 --chip {chip} --diagonal -3", x, np.diag(x, -3), None
        if dtype != "?":
            x = any_bits((3, 23), dtype)
            yield f"diag_flat --chip {chip} --diagonal 2", x, np.diagflat(x, 2), None
    x = any_bits((9, 7), "i4")
    for saved in np.asfortranarray(x), x.astype(">i4"), np.asfortranarray(x.astype(">i4")):
        yield "diag_v2 --diagonal 1", saved, np.diag(x, 1), None
        yield "diag_flat", saved, np.diagflat(x), None
    yield "diag_v2 --diagonal 7", x, np.diag(x, 7), None
    yield "diag_v2 --diagonal -2", x[0], np.diag(x[0], -2), None


def elementwise():
    for dtype in "i1 i2 i4 i8".split():
        x = np.append(any_bits(3000, dtype), np.array(np.iinfo(dtype).min, dtype))
        yield "abs", x, np.abs(x), None
    for dtype in "f2", "f4":
        x = np.concatenate([extremes(dtype), any_bits(5000, dtype),
                            random.uniform(-4, 4, 5000).astype(dtype)])
        yield "abs", x, np.abs(x), None
        yield "atan", x, np.arctan(x.astype("f8")).astype(dtype), 2
    pairs = np.stack(np.meshgrid(extremes("f4"), extremes("f4")), -1).ravel()
    parts = np.concatenate([pairs, np.float32([1e30, 1e-30, 3, 1e-39]), any_bits(10000, "f4"),
                            random.normal(size=10000).astype("f4")])
    exact = np.hypot(parts[0::2].astype("f8"), parts[1::2].astype("f8"))
    yield "abs", parts.view("c8"), exact.astype("f4"), 2


def jacobi():
    for chip, shape in ("950", (2, 9, 33)), ("910b", (23, 23)):
        yield f"jacobi --chip {chip}", random.normal(size=shape).astype("f4"), None, None
    rank_one = random.normal(size=(20, 4, 1)) @ random.normal(size=(20, 1, 8))
    yield "jacobi --iterations 4", rank_one.astype("f4"), None, None


def decomposes(a, u, s, v):
    wanted = np.linalg.svd(a.astype("f8"), compute_uv=False)
    rebuilt = u.swapaxes(-1, -2) @ (s[..., None] * v)
    limit = 1e-5 * wanted[..., :1]
    return ((np.diff(s) <= 0).all() and (np.abs(s - wanted) <= limit).all()
            and (np.abs(rebuilt - a) <= limit[..., None]).all())


def agrees(got, wanted, ulps):
    if got.dtype != wanted.dtype or got.shape != wanted.shape:
        return False
    if ulps is None:
        return got.tobytes() == wanted.tobytes()
    # As unsigned bits, values of opposite sign are far apart, and so are 0 and -0.
    a, b = (v.view(f"u{v.itemsize}").astype("i8") for v in (got, wanted))
    close = (np.abs(a - b) <= ulps) & (np.isinf(got) == np.isinf(wanted))
    return np.where(np.isnan(wanted), np.isnan(got), close).all()


np.seterr(all="ignore")
action, group = sys.argv[1:]
for n, (arguments, x, wanted, ulps) in enumerate(globals()[group]()):
    outputs = "usv" if group == "jacobi" else "y"
    if action == "write":
        np.save(f"x{n}.npy", x)
        print(arguments, f"--input x{n}.npy", *(f"--output {o}={o}{n}.npy" for o in outputs))
        continue
    got = [np.load(f"{o}{n}.npy") for o in outputs]
    if not (decomposes(x, *got) if group == "jacobi" else agrees(*got, wanted, ulps)):
        sys.exit(f"{arguments} on {x.dtype} differs from NumPy")
