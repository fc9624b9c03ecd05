"""A kernel function as machine code for one game."""

import ctypes
import inspect
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba.core.registry import cpu_target

from griddly_lite._compiler.packing import Block
from griddly_lite._specialiser.evaluator import Module, TooLargeError
from griddly_lite._specialiser.memory import Memory
from griddly_lite._specialiser.values import LONG, POINTER, Items, Table, Unknown, Value, code_of

__all__ = ["NativeFunction", "TooLargeError"]

_NAME = "start"


class NativeFunction:
    """For arguments like `examples`: integers, and C-ordered arrays of one or two dimensions.

    The arrays that are named in `fixed` must keep the width of their examples.
    """

    def __init__(
        self,
        function: Any,
        program: Block,
        world: Block,
        examples: Sequence[Any],
        fixed: Collection[str],
    ) -> None:
        code, function = ir.Module(), inspect.unwrap(function)
        start = ir.Function(code, ir.FunctionType(LONG, [LONG.as_pointer()]), _NAME)
        builder = ir.IRBuilder(start.append_basic_block())
        words = (
            Unknown(builder.load(builder.gep(start.args[0], [LONG(index)])))
            for index in range(len(_words_of(examples)))
        )
        arguments: list[Value] = []
        for name, example in zip(inspect.signature(function).parameters, examples, strict=True):
            if not isinstance(example, np.ndarray):
                arguments.append(next(words))
                continue
            head = example.dtype.type, name, Unknown(builder.inttoptr(next(words).code, POINTER))
            shape: list[Value] = [next(words) for _ in example.shape]
            if name in fixed:
                shape[-1] = example.shape[-1]
            arguments.append(Table(*head, tuple(shape)) if len(shape) > 1 else Items(*head, *shape))
        module = Module(code, Memory(code, program, world))
        builder.ret(code_of(module.call(builder, function, tuple(arguments))))
        self._engine = _load(_compile(str(code)))
        address = self._engine.get_function_address(_NAME)
        self._start = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)

    def bind(self, *arguments: Any) -> Callable[[], int]:
        """The call with these arguments. It releases the GIL."""
        words = _words_of(arguments)
        call = partial(self._start, (ctypes.c_int64 * len(words))(*words))
        call.keeps_alive = self, arguments  # type: ignore[attr-defined]
        return call


def _words_of(arguments: Sequence[Any]) -> list[int]:
    words: list[int] = []
    for one in arguments:
        if isinstance(one, np.ndarray):
            assert one.flags.c_contiguous
            words += one.ctypes.data, *one.shape
        else:
            words.append(one)
    return words


def _machine() -> Any:
    """The processor that Numba compiles for."""
    triple, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    return binding.Target.from_triple(triple).create_target_machine(cpu, features, opt=2, jit=True)


def _compile(text: str) -> bytes:
    """From LLVM IR to an object file."""
    machine = _machine()
    with binding.create_context() as context, binding.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        _optimise(module, machine)
        return bytes(machine.emit_object(module))


def _optimise(module: Any, machine: Any) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_interleaving = False
    with binding.create_pass_builder(machine, tuning) as passes:
        passes.getModulePassManager().run(module, passes)


def _load(compiled: bytes) -> Any:
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _machine())
    engine.add_object_file(binding.ObjectFileRef.from_data(compiled))
    engine.finalize_object()
    return engine
