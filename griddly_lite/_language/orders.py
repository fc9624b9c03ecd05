"""The orders in which Griddly's hash tables list their keys. Results of games depend on them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Key = TypeVar("Key")

_TABLE_SIZES = (13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933)
_WORD = 2**64 - 1


def hash_order(keys: Iterable[Key], hash_of: Callable[[Key], int]) -> list[Key]:
    waiting = [(hash_of(key), key) for key in keys]
    listed: list[tuple[int, Key]] = []
    for size in (*_TABLE_SIZES, len(waiting)):
        if len(listed) == len(waiting):
            break
        buckets: dict[int, list[tuple[int, Key]]] = {}
        for entry in listed + waiting[len(listed) : size]:
            buckets.setdefault(entry[0] % size, []).append(entry)
        listed = [entry for bucket in buckets.values() for entry in bucket][::-1]
    return [key for _, key in listed]


def cell_hash(cell: tuple[int, int]) -> int:
    first = cell[0] + 0x9E3779B9
    return first ^ cell[1] + 0x9E3779B9 + (first << 6) + (first >> 2)


def string_hash(text: str) -> int:
    """MurmurHash64A, with the seed of libstdc++."""
    data, multiplier = text.encode(), 0xC6A4A7935BD1E995
    digest = 0xC70F6907 ^ len(data) * multiplier & _WORD
    for start in range(0, len(data), 8):
        word = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            word = word * multiplier & _WORD
            word = (word ^ word >> 47) * multiplier & _WORD
        digest = (digest ^ word) * multiplier & _WORD
    digest = (digest ^ digest >> 47) * multiplier & _WORD
    return digest ^ digest >> 47
