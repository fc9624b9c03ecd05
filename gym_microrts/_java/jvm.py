"""Calls into Java. The first starts the JVM, which is never shut down."""

import atexit
import ctypes
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import TracebackType
from typing import Any, cast

import jpype
import jpype.config
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridarena._base.errors import Error
from gym_microrts._java.start import require_jvm

MAX_BUFFER_BYTES = 2**31 - 1
"""Java indexes a buffer with an int."""
WINDOW_SPACING = 2**28
_JAR = Path(__file__).parent.with_name("engine.jar")
_FORKED = (
    "This process was forked after the JVM had started, and Java would hang in it. Start workers "
    'with "spawn" or "forkserver", for example AsyncVectorEnv(..., context="spawn"), or fork '
    "before the first reset()."
)

_start_lock = threading.Lock()
_forked = False
_handler_restorers: list[Callable[[], object]] = []


def _leave_java() -> None:
    """A child of a fork during Java's collection would wait for ever when it frees a Java object.

    JPype frees nothing on a detached thread. The parent's next call attaches it again.
    """
    if is_usable():
        jpype.JClass("java.lang.Thread").detach()


def _note_fork() -> None:
    global _forked
    if jpype.isJVMStarted():
        _forked = True
        jpype.config.onexit = False  # Shutting down would wait for threads that the child lacks.
        # JPype's callback sets off collections in Java, which need those threads too.
        gc.callbacks[:] = [
            one for one in gc.callbacks if getattr(one, "__module__", "") != "_jpype"
        ]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_leave_java, after_in_child=_note_fork)


def is_usable() -> bool:
    return not _forked and bool(jpype.isJVMStarted())


class _JavaCalls:
    """Wraps every use of Java: refuses in a forked child, and lets no Java exception through."""

    def __enter__(self) -> None:
        if _forked:
            raise Error(_FORKED)
        for restore in _handler_restorers:
            restore()

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is None or not isinstance(error, jpype.JException):
            return
        trace = str(cast(Any, error).stacktrace())
        if "OutOfMemoryError" in trace:
            raise Error(
                "The µRTS engine ran out of memory. Use fewer or smaller games, or raise Java's "
                "limit, for example with JAVA_TOOL_OPTIONS=-Xmx16g."
            ) from None
        raise Error(f"The µRTS engine failed. Please report this:\n{trace}") from None


java_calls = _JavaCalls()


def engine_class(name: str) -> Any:
    """A class of the engine, such as "env.Batch". Call it within `java_calls`."""
    with _start_lock:
        loader = _engine_loader()
    return jpype.JClass(f"gridarena.microrts.{name}", loader=loader)


def int_array(values: ArrayLike) -> Any:
    """A copy of some integers as a flat Java array."""
    return jpype.JArray(jpype.JInt)(np.array(values, np.int32).ravel())


def share(array: NDArray[Any]) -> Any:
    """A Java buffer over an array's memory. The caller keeps the array alive while Java uses it.

    JPype would otherwise hold the array until Java next collects garbage, which may be never.
    """
    return _buffer_at(array.ctypes.data, array.nbytes)


@cache
def window(number: int) -> Any:
    """A Java buffer from the address 1 + number * WINDOW_SPACING on. Java refuses the address 0.

    Any array of up to 1.75 GiB lies within one, so Java need not allocate a buffer for each array
    that comes and goes. It may touch only an array's own bytes, while the caller keeps that alive.
    """
    return _buffer_at(1 + number * WINDOW_SPACING, MAX_BUFFER_BYTES)


def _buffer_at(address: int, size: int) -> Any:
    unowned = (ctypes.c_byte * size).from_address(address)
    order = jpype.JClass("java.nio.ByteOrder").nativeOrder()
    return jpype.nio.convertToDirectBuffer(unowned).order(order)


def engine_jar() -> Path:
    if not _JAR.is_file():
        raise Error(f"{_JAR} is missing. In a clone, build it with: python java/build_jar.py")
    return _JAR


@cache
def _engine_loader() -> Any:
    jar = engine_jar()
    require_jvm()
    _remember_signal_handlers()
    # A loader of our own also works in a JVM that something else has started.
    url = jpype.JClass("java.net.URI")(jar.as_uri()).toURL()
    loader = jpype.JClass("java.net.URLClassLoader")([url])
    bot_threads = jpype.JClass("gridarena.microrts.bridge.BotThreads", loader=loader)
    atexit.register(_leave_bots_threads_behind, bot_threads)  # It runs before JPype's own.
    return loader


def _leave_bots_threads_behind(bot_threads: Any) -> None:
    if is_usable():
        with java_calls:
            if bot_threads.blockExit():
                jpype.config.destroy_jvm = False


def _remember_signal_handlers() -> None:
    """Java traps faults in ordinary running, so each call first puts its handlers back.

    Importing or quitting pygame, and switching faulthandler, damage them; Java would then crash at
    some later, random moment.
    """
    if sys.platform == "win32":
        return
    sigaction = ctypes.PyDLL(None).sigaction  # type: ignore[arg-type, unused-ignore]
    for number in (signal.SIGSEGV, signal.SIGFPE, signal.SIGBUS, signal.SIGILL):
        handler = ctypes.create_string_buffer(512)  # Larger than any system's struct sigaction.
        if sigaction(int(number), None, handler) == 0:
            _handler_restorers.append(partial(sigaction, int(number), handler.raw, None))
