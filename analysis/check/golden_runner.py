"""Runs a TTK golden for aivsim. See golden.h for who asks, and golden_job.c for what.

The job is JSON on standard input. The tensors lie in one shared file, each at its offset. The
reply is a word and a text: "done" with a y or an n for each tensor that was or was not written,
"differs" with how the golden's outputs differ in shape, or "failed" with the cause.

With the argument "serve", standard input is a socket on which jobs arrive: see golden_server.h.
"""

import sys

if sys.path and not sys.path[0]:
    del sys.path[0]  # a file in the current folder must not stand in for a module

import contextlib
import functools
import importlib
import inspect
import itertools
import json
import mmap
import operator
import os
import traceback
import types
from typing import Any, Callable, Dict, List, Optional, Set

Json = Dict[str, Any]
Function = Callable[..., Any]

# The types of 8 bits that NumPy lacks: the module that has each, and its name there.
NARROW_TYPES = {
    "float8_e4m3fn": ("ml_dtypes", "float8_e4m3fn"),
    "float8_e5m2": ("ml_dtypes", "float8_e5m2"),
    "float8_e8m0": ("ml_dtypes", "float8_e8m0fnu"),
    "hifloat8": ("en_dtypes", "hifloat8"),
}


class Failure(Exception):
    """The golden cannot be used, for the reason given."""


class Difference(Exception):
    """The golden ran, and its outputs are not shaped like the operator's."""


def plain(name: str) -> str:
    return name.replace("_", "").lower()


@functools.lru_cache(maxsize=None)
def compile_script(source: bytes, path: str) -> types.CodeType:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    code: types.CodeType = compile(source, path, "exec")
    return code


class Script:
    """A golden.py or an input.py, loaded."""

    def __init__(self, path: str, op: str) -> None:
        self.op = op
        self.registered: Dict[str, Any] = {}
        module = types.ModuleType("golden")
        self.names = module.__dict__
        self.names.update(__file__=path, register_golden=self.register)
        sys.modules[module.__name__] = module
        with open(path, "rb") as file:
            source = file.read()
        self.knows_complex32 = b"complex32" in source
        exec(compile_script(source, path), self.names)

    def register(self, ops: List[str]) -> Callable[[Function], Function]:
        """The decorator that older goldens use without importing it."""

        def keep(function: Function) -> Function:
            self.registered.update(dict.fromkeys(ops, function))
            return function

        return keep

    def entry(self, table: Any) -> Any:
        """What a table has for this operator, or for the only one that it knows."""
        kernels = table.get("kernel", table) if isinstance(table, dict) else {}
        entries = {
            plain(op): value
            for op, value in kernels.items()
            if not op.startswith("aclnn") and "." not in op and not isinstance(value, dict)
        }
        found = next(iter(entries.values())) if len(entries) == 1 else entries.get(plain(self.op))
        if isinstance(found, str) and found not in self.names:
            raise Failure(f"it names the function {found}, and does not define it")
        return self.names[found] if isinstance(found, str) else found

    def golden(self) -> Function:
        by_name = {plain(name): value for name, value in self.names.items() if callable(value)}
        found: Optional[Function] = (
            self.entry(self.names.get("__golden__"))
            or getattr(self.entry(self.names.get("__spec__")), "golden", None)
            or self.entry(self.registered)
            or by_name.get(plain(self.op) + "golden")
            or by_name.get("golden")
        )
        if not found:
            raise Failure(
                f"it has no golden for {self.op}: neither __golden__ nor __spec__ names one, "
                "and no function is called golden"
            )
        return found


class Tensors:
    """Between the shared file's bytes and the arrays that a golden expects."""

    def __init__(self, descriptor: int, pairs: bool, uses_bfloat16: bool) -> None:
        import numpy

        self.np: Any = numpy
        self.bfloat16: Any = None
        if uses_bfloat16:
            with contextlib.suppress(ImportError):  # it also teaches NumPy the name
                self.bfloat16 = importlib.import_module("ml_dtypes").bfloat16
        self.memory = mmap.mmap(descriptor, 0)
        self.pairs = pairs  # complex32 in TTK's form: float16, with a last axis of 2

    def stored(self, tensor: Json) -> Any:
        name, shape = tensor["dtype"], tensor["shape"]
        dtype = {"bfloat16": "uint16", "complex32": "float16"}.get(name, name)
        if name in NARROW_TYPES:
            module, own_name = NARROW_TYPES[name]
            dtype = getattr(importlib.import_module(module), own_name)
        shape = shape + [2] if name == "complex32" else shape
        return self.np.ndarray(shape, dtype, self.memory, tensor["offset"])

    def read(self, tensor: Json) -> Any:
        np, array = self.np, self.stored(tensor).copy()
        if tensor["dtype"] == "complex32" and not self.pairs:
            return array.astype(np.float32).view(np.complex64).reshape(tensor["shape"])
        if tensor["dtype"] != "bfloat16":
            return array
        if self.bfloat16:
            return array.view(self.bfloat16)
        wide = array.reshape(-1).astype(np.uint32) << 16  # float32 holds each value exactly
        return wide.view(np.float32).reshape(array.shape)

    def to_bfloat16(self, array: Any) -> Any:
        np = self.np
        if array.dtype.itemsize == 2 and array.dtype.kind in "Vu":
            return array.view(np.uint16)
        wide = array.astype(np.float32).reshape(-1)
        bits = wide.view(np.uint32)
        rounded = (bits + (bits >> 16 & 1) + 0x7FFF) >> 16
        return np.where(np.isnan(wide), 0x7FC0, rounded).reshape(array.shape)

    def write(self, tensor: Json, value: Any) -> None:
        np, place = self.np, self.stored(tensor)
        if hasattr(value, "detach"):  # PyTorch's
            narrow = "bfloat16" in str(value.dtype) or "float8" in str(value.dtype)
            value = (value.float() if narrow else value).detach().numpy()
        array = np.asarray(value)
        if array.dtype.kind in "OSU":
            raise Failure(f"it gives no array of numbers for {tensor['name']}")
        given = array.shape
        if tensor["dtype"] == "complex32" and array.dtype.kind == "c":
            array = np.stack([array.real, array.imag], axis=-1)
        if array.size != place.size or not strides(array.shape) <= strides(place.shape):
            raise Difference(
                f"{tensor['name']} has the shape {shape_text(tensor['shape'])}, "
                f"and the golden's has {shape_text(given)}"
            )
        if tensor["dtype"] == "bfloat16":
            array = self.to_bfloat16(array)
        if tensor["dtype"] in NARROW_TYPES and array.dtype.itemsize == 1:  # its bits
            array = array.view(place.dtype)
        place[...] = array.reshape(place.shape)


def strides(shape: Any) -> Set[int]:
    """Those of a shape that only merges dimensions of another, or has more of 1, are among its."""
    return {1, *itertools.accumulate(reversed(shape), operator.mul)}


def shape_text(shape: Any) -> str:
    return "x".join(map(str, shape)) or "scalar"


def per_operand(operands: List[Json], get: Callable[[Json], Any]) -> List[Any]:
    """A value for each operand: None if it is absent, and a list for a list."""
    lists = [[get(tensor) for tensor in operand["tensors"]] for operand in operands]
    return [
        values if operand["list"] else values[0] if values else None
        for operand, values in zip(operands, lists)
    ]


def keywords(job: Json) -> Json:
    found = {"short_soc_version": job["soc"], "testcase_name": job["case"]}
    found["input_ranges"] = per_operand(job["inputs"], lambda tensor: tuple(tensor["range"]))
    for side in ("input", "output"):
        operands = job[side + "s"]
        found[side + "_dtypes"] = per_operand(operands, lambda tensor: tensor["dtype"])
        for kind in (side, side + "_ori"):
            found[kind + "_shapes"] = per_operand(operands, lambda tensor: tuple(tensor["shape"]))
            found[kind + "_formats"] = per_operand(operands, lambda tensor: tensor["format"])
    return {**found, **job["attributes"]}


def call(function: Function, job: Json, tensors: Tensors) -> Any:
    """Gives it the inputs in order, and those attributes and facts that it can take."""
    arguments, attributes = per_operand(job["inputs"], tensors.read), job["attributes"]
    parameters = list(inspect.signature(function).parameters.values())
    positional = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    while arguments and arguments[-1] is None:  # an absent input that it has no place for
        if len(arguments) <= len(positional) and positional[len(arguments) - 1] not in attributes:
            break
        arguments.pop()
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
    taken = {p.name for p in parameters}
    offered = keywords(job)
    for p in parameters:  # None stands for an attribute that is left to the operator
        if p.default is None and p.name in attributes and p.name not in job["given"]:
            offered[p.name] = None
    for name in attributes:  # TTK's spelling of a name such as nan
        if name + "_in__" in taken:
            offered[name + "_in__"] = offered.pop(name)
    named = {
        name: value
        for name, value in offered.items()
        if (takes_any or name in taken) and name not in positional[: len(arguments)]
    }
    return function(*arguments, **named)


def flatten(value: Any) -> List[Any]:
    """The arrays of a result. A list of plain numbers is one array."""
    if not isinstance(value, (list, tuple)):
        return [value]
    parts = [part for item in value for part in flatten(item)]
    return [value] if parts and all(type(part) in (int, float, bool) for part in parts) else parts


def store(result: Any, operands: List[Json], tensors: Tensors) -> str:
    values = flatten(result)
    wanted = [tensor for operand in operands for tensor in operand["tensors"]]
    with_gaps = [tensor for operand in operands for tensor in operand["tensors"] or [None]]
    if len(values) == len(with_gaps):
        values = [value for value, tensor in zip(values, with_gaps) if tensor]
    if len(values) > len(wanted):
        raise Difference(f"the golden gives {len(values)} tensors, and there are {len(wanted)}")
    values += [None] * (len(wanted) - len(values))
    for tensor, value in zip(wanted, values):
        if value is not None:
            tensors.write(tensor, value)
    return "".join("n" if value is None else "y" for value in values)


def run(job: Json) -> str:
    import numpy

    script = Script(job["script"], job["op"])
    pairs = script.knows_complex32 or bool(job["case"])
    tensors = Tensors(job["data"], pairs, "bfloat16" in str(job["inputs"] + job["outputs"]))
    making = job["task"] == "inputs"
    function = script.entry(script.names.get("__input__")) if making else script.golden()
    with numpy.errstate(all="ignore"):
        result = call(function, job, tensors) if function else None
        if result is None and not making:
            raise Failure("it returns nothing")
        return store(result, job[job["task"]], tensors)


def describe(error: BaseException, script: str) -> str:
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == script]
    if isinstance(error, ModuleNotFoundError):
        cause = f"{sys.executable} has no module {error.name}; install it, or set PYTHON"
    elif isinstance(error, TypeError) and "'bfloat16' not understood" in str(error):
        cause = f"NumPy has no bfloat16; install ml_dtypes for {sys.executable}"
    elif isinstance(error, SystemExit):
        cause = f"it calls exit({error.code or 0})"
    else:
        cause = f"{type(error).__name__}: {error}"
    return f"line {lines[-1]}: {cause}" if lines else cause


def read_job(descriptor: int) -> Json:
    with open(descriptor, "rb", closefd=False) as file:
        job: Json = json.loads(file.read().decode(errors="surrogateescape"))
    return job


def answer(job: Json) -> None:
    os.set_inheritable(job["reply"], False)
    try:
        reply = "done " + run(job)
    except Difference as difference:
        reply = f"differs {difference}"
    except Failure as failure:
        reply = f"failed {failure}"
    except BaseException as error:
        reply = "failed " + describe(error, job["script"])
    sys.stdout.flush()
    os.write(job["reply"], reply[:8192].encode(errors="replace"))


def serve() -> None:
    import array
    import signal
    import socket

    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while True:
        seconds, rights, _, _ = requests.recvmsg(64, 64)
        if not seconds:
            return
        files = array.array("i", rights[0][2])
        signal.setitimer(signal.ITIMER_REAL, float(seconds))  # which ends this process
        answer({**read_job(files[0]), "data": files[1], "reply": files[2]})
        signal.setitimer(signal.ITIMER_REAL, 0)
        for file in files:
            os.close(file)


if sys.argv[1:] == ["serve"]:
    del sys.argv[1]
    serve()
else:
    answer(read_job(0))
os._exit(0)  # threads that the golden left behind must not hold up the run
