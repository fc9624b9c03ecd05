"""Compiles the kernel's inner functions to LLVM IR only, for the entry points to link in.

`numba.njit` would optimise each one together with all that it calls, and make machine code that
nobody runs, once for every set of literal arguments. That triples the time of the first start.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _UnoptimisedLibrary(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        # Most loops here run once or twice, so unrolling or vectorising them only costs time.
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("optsize")
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def register(function: Callable[..., Any], always_inline: bool) -> None:
    """Let compiled code call `function`."""

    @cache
    def compiled_for(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.no_rewrites = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", always_inline
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _UnoptimisedLibrary(target.codegen(), function.__name__)
        return compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return compiled_for(tuple(map(types.unliteral, arguments))).signature

    infer_global(function, types.Function(Template))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        compiled = compiled_for(signature.args)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, arguments)
