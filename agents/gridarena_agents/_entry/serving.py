"""Answers an entry's questions. `Child.java` and `PythonSeat.java` describe the messages."""

import gc
import itertools
import os
import queue
import shutil
import signal
import struct
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import numpy as np
import psutil

from gridarena._base.errors import Error
from gridarena._core.batch import Array
from gridarena_agents._config.parts import failure
from gridarena_agents._entry.packing import Unpacked
from gym_microrts import UnitTable, UnitType
from gym_microrts.entries import Seat

MAKE, START, ANSWER, LEAVE = range(4)
OK, FAILED = 0x67726400, 0x67726401
_NUMBER = np.dtype(">i4")


def serve(questions: BinaryIO, answers: BinaryIO, folder: Path) -> NoReturn:
    folder.mkdir(0o700)  # It must be new, since it is removed at the end.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The tournament gets it too, and closes the pipe.
    signal.signal(signal.SIGTERM, lambda *_: _exit(folder))
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    # On a thread of its own, it sees the pipe close even while a player is stuck in a loop.
    threading.Thread(target=_listen, args=(questions, messages, folder), daemon=True).start()
    host = None
    while True:
        status, answer = OK, b""
        try:
            if host is None:
                host = _Host(Unpacked(messages.get(), folder))
            else:
                numbers = host.answer(np.frombuffer(messages.get(), _NUMBER))
                answer = np.asarray(numbers, _NUMBER).tobytes()
        except (Exception, SystemExit) as error:
            status, answer = FAILED, explained(error).encode(errors="backslashreplace")
        with suppress(OSError):  # The listener is about to exit.
            answers.write(struct.pack(">ii", status, len(answer)) + answer)
            answers.flush()


def explained(error: BaseException) -> str:
    return str(error if isinstance(error, Error) else failure("The player raised", error))


class _Host:
    """The games under way. A tournament's entry may have both seats of one."""

    def __init__(self, packed: Unpacked) -> None:
        self._packed = packed
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[Any, int]] = {}
        self._seats: dict[int, Seat] = {}
        packed.make(0)
        # A full collection with torch loaded takes longer than a tick may.
        gc.collect()
        gc.freeze()

    def answer(self, question: Array) -> Any:
        kind, number, numbers = int(question[0]), int(question[1]), question[2:]
        if kind == ANSWER:
            return self._seats[number].answer(numbers)
        if kind == MAKE:
            seed = int.from_bytes(numbers.tobytes()) % 2**63
            self._waiting[number := next(self._numbers)] = self._packed.make(seed), seed
            return [number]
        if kind == START:
            player, seed = self._waiting.pop(number)
            seat, width, height, fog, strategy, *rows = numbers.tolist()
            table = UnitTable(_unit_types(rows), strategy if strategy in (2, 3) else 1)
            size = width, height
            self._seats[number] = Seat(player, seat, size, table, partial_obs=bool(fog), seed=seed)
        elif number in self._seats:
            self._seats.pop(number).close()
        else:
            self._waiting.pop(number, None)
        return []


def _unit_types(numbers: list[int]) -> tuple[UnitType, ...]:
    stream = iter(numbers)
    blocks = [list(itertools.islice(stream, length)) for length in stream]
    names = ["".join(map(chr, block)) for block in blocks[::4]]
    rows: list[list[Any]] = [
        [name, *amounts, *map(bool, flags), tuple(names[one] for one in products)]
        for name, amounts, flags, products in zip(
            names, blocks[1::4], blocks[2::4], blocks[3::4], strict=True
        )
    ]
    return tuple(UnitType(*row) for row in rows)


def _listen(questions: BinaryIO, messages: queue.SimpleQueue[bytes], folder: Path) -> None:
    while len(length := questions.read(4)) == 4:
        messages.put(questions.read(int.from_bytes(length)))
    _exit(folder)


def _exit(folder: Path) -> NoReturn:
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        os.chdir(folder.parent)
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        os._exit(0)
