"""Kernels that Numba compiles once, and that later processes run without it: it takes 0.3 s to start, even cached."""

import ctypes
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, cast

import numpy as np

from boun_ti import _core
from boun_ti.text.jit import Function, load_numba
from boun_ti.text.kept_code import KeptCode

# For each argument, an array's type and number of dimensions, or None for an integer.
Kinds = tuple[tuple[np.dtype[Any], int] | None, ...]

SYMBOL = "boun_ti_kernel"

_kept_code = cache(KeptCode)
_loading = threading.Lock()
_owners: list[object] = []  # of machine code, which goes when they do


def standalone_kernel(function: Function) -> Function:
    """Compile to a C function, which runs without the GIL.

    It takes contiguous arrays and integers, returns an integer or None, and neither allocates nor raises.
    """
    kept = _kept_code(Path(inspect.getfile(function)).parent)
    loaded: dict[Kinds, Callable[..., Any]] = {}

    @wraps(function)
    def call(*arguments: Any) -> Any:
        kinds = tuple((each.dtype, each.ndim) if isinstance(each, np.ndarray) else None for each in arguments)
        words = [word for argument in arguments for word in _words(argument)]
        if kinds not in loaded:
            with _loading:
                if kinds not in loaded:
                    result = ctypes.c_int64 if _returns_integer(function) else None
                    prototype = ctypes.CFUNCTYPE(result, *[ctypes.c_int64] * len(words))
                    loaded[kinds] = prototype(_address(function, kinds, kept))
        return loaded[kinds](*words)

    return cast(Function, call)


def _words(argument: Any) -> tuple[int, ...]:
    if not isinstance(argument, np.ndarray):
        return (argument,)
    if not argument.flags.c_contiguous:
        raise ValueError("a standalone kernel takes only contiguous arrays")
    return _core.address_of(argument), *argument.shape


def _returns_integer(function: Callable[..., Any]) -> bool:
    return inspect.get_annotations(function, eval_str=True)["return"] is not None


def _address(function: Callable[..., Any], kinds: Kinds, kept: KeptCode) -> int:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor, features = llvm.get_process_triple(), llvm.get_host_cpu_name(), ""
    with suppress(RuntimeError):  # LLVM cannot tell them on every system.
        features = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=3, jit=True)
    name = f"{function.__module__}.{function.__name__} {kinds} {triple} {processor} {features}"
    code = kept.read(name)
    if code is None:
        compiled = _compile(function, kinds)
        code = _machine_code(compiled, machine)
        if code is None:
            _owners.append(compiled)
            return compiled.address
        kept.write(name, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _owners.append(engine)
    return engine.get_function_address(SYMBOL)


def _compile(function: Callable[..., Any], kinds: Kinds) -> Any:
    """Return a C function that takes each array as its address and its shape."""
    numba = load_numba()
    parameters: dict[str, Any] = {}
    arguments = []
    for number, kind in enumerate(kinds):
        name = f"argument{number}"
        parameters[name] = numba.types.CPointer(numba.from_dtype(kind[0])) if kind else numba.int64
        shape = [f"{name}_{axis}" for axis in range(kind[1] if kind else 0)]
        parameters |= dict.fromkeys(shape, numba.int64)
        arguments.append(f"carray({name}, ({', '.join(shape)},))" if kind else name)
    names = {"carray": numba.carray, "kernel": numba.njit(function, forceinline=True, error_model="numpy")}
    entry = eval(f"lambda {', '.join(parameters)}: kernel({', '.join(arguments)})", names)
    result = numba.int64 if _returns_integer(function) else numba.void
    return numba.cfunc(result(*parameters.values()), error_model="numpy")(entry)


def _machine_code(compiled: Any, machine: Any) -> bytes | None:
    """Return None if the function calls on Numba's runtime, and so must be compiled in each process."""
    import llvmlite.binding as llvm

    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = SYMBOL
    # With no other way in, the optimiser drops the handling of errors that cannot arise.
    for value in *module.functions, *module.global_variables:
        if not value.is_declaration and value.name != SYMBOL:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    needed = [value.name for value in (*module.functions, *module.global_variables) if value.is_declaration]
    return machine.emit_object(module) if all(name.startswith("llvm.") for name in needed) else None
