"""How the kernel is compiled and cached."""

import contextlib
import hashlib
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

import griddly_lite._kernel.lowering  # noqa: F401 (registers structs and spans with Numba)
from griddly_lite._kernel.linking import register

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CACHE_ERRORS = (EOFError, OSError, pickle.UnpicklingError)
INLINED: set[Callable[..., Any]] = set()
_entries: list[tuple[Any, str]] = []
_lock = threading.Lock()


def kernel(function: Function) -> Function:
    """A function that other kernel functions may call. It stays callable as plain Python."""
    register(function, always_inline=False)
    return function


def inline(function: Function) -> Function:
    """A kernel function on the hot path, to be merged into its callers."""
    register(function, always_inline=True)
    INLINED.add(function)
    return function


def entry_point(signature: str, is_brief: bool = False) -> Callable[[Function], Function]:
    """A function that Python calls, once `prepare` has run.

    It releases the GIL unless it is brief: beside a busy thread, taking it back would take longer.
    """

    def decorate(function: Function) -> Function:
        if numba.config.DISABLE_JIT:
            return function
        # Numba's cache watches only the entry's own file. Its files are named after the function.
        function.__qualname__ += "_" + _FINGERPRINT
        try:
            compiled = numba.njit(cache=True, nogil=not is_brief, **_OPTIONS)(function)
        except RuntimeError:  # no folder for the cache is writable
            compiled = numba.njit(nogil=not is_brief, **_OPTIONS)(function)
        _entries.append((compiled, signature))
        return compiled  # type: ignore[no-any-return]

    return decorate


def prepare(what: str = "the interpreter") -> None:
    """Load every entry point from the cache, or else compile it and say so."""
    if not _entries:
        return
    with _lock, event.install_listener("numba:compile", _Announcer(what)):
        while _entries:
            compiled, signature = _entries[-1]
            if not _load_from_cache(compiled, signature):
                _compile(compiled, signature)
            compiled.disable_compile()
            _entries.pop()


def _compile(compiled: Any, signature: str) -> None:
    """A cache that is damaged or cannot be written only costs time."""
    with contextlib.suppress(*_CACHE_ERRORS):
        compiled.compile(signature)
    if not compiled.signatures:
        with contextlib.suppress(OSError):
            compiled._cache.flush()
        compiled._cache.disable()
        compiled.compile(signature)


def _load_from_cache(compiled: Any, signature: str) -> bool:
    """`compile` would first set up the whole compiler, which takes half a second."""
    try:
        cached = compiled._cache._load_overload(signature, compiled.targetctx)
    except (AttributeError, *_CACHE_ERRORS):  # there is no cache, or it cannot be read
        return False
    if cached is not None:
        compiled.add_overload(cached)
    return cached is not None


class _Announcer(event.Listener):
    def __init__(self, what: str) -> None:
        self.what, self.announced = what, False

    def on_start(self, _: object) -> None:
        if not self.announced:
            self.announced = True
            print(
                f"griddly_lite: compiling {self.what}. This takes under a minute and happens "
                "once, for all games.",
                file=sys.stderr,
                flush=True,
            )

    def on_end(self, _: object) -> None:
        pass


SOURCES = {path.name: path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))}
"""As they were imported. The files may be edited or upgraded while the process runs."""
_FINGERPRINT = hashlib.sha256(repr((numba.config.BOUNDSCHECK, SOURCES)).encode()).hexdigest()[:12]
