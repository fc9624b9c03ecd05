"""Ways to damage text, bytes, JSON values and lists of numbers. `chance` is a `random.Random`."""

import copy
import re

import numpy as np

NUMBERS = [-1, 0, 1, 2, 3, 7, 31, 32, 255, 513, 10**6, 2**31 - 1, -(2**31)]
WORDS = [
    *map(str, NUMBERS),
    *("", " ", "\n", "\r", "\t", "\0", "\ufeff", "é", "猫", "٣", "\U0001f600", "9" * 5000),
    *("1e9", "nan", "inf", "0.5", "0x10", "true", "null", "~", "~nobody/a.map", "../a.b"),
    *"[]{}<>\"'&*!|:,=#/\\%-.$",
]
VALUES = [*NUMBERS, 10**30, 0.5, float("nan"), None, True, "", "x", "os:x", [], [[1]], [0], {}]


def text(original, chance):
    """Tokens or lines are dropped, repeated, swapped for others of the text, or replaced."""
    by_line = chance.random() < 0.25
    parts = original.splitlines(True) if by_line else re.findall(r"\w+|\s+|.", original)
    solid = [index for index, part in enumerate(parts) if part.strip()]
    numbers = [index for index in solid if parts[index].isdigit()]
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        if numbers and chance.random() < 0.4:
            parts[chance.choice(numbers)] = str(chance.choice(NUMBERS))
        else:
            index, other = chance.choices(solid, k=2)
            parts[index] = chance.choice(["", parts[index] * 2, parts[other], chance.choice(WORDS)])
    return "".join(parts)


def octets(original, chance):
    at = chance.randrange(len(original))
    if chance.random() < 0.2:
        return original[:at]
    return original[:at] + chance.randbytes(chance.choice([0, 1, 1, 4])) + original[at + 1 :]


def value(original, chance):
    """An entry at any depth is replaced or removed. Short branches are as likely as long ones."""
    holder = damaged = copy.deepcopy(original)
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        entry = holder[key]
        if not (isinstance(entry, list | dict) and entry and chance.random() < 0.9):
            break
        holder = entry
    if chance.random() < 0.1:
        del holder[key]
    elif isinstance(entry, str) and entry.strip() and chance.random() < 0.6:
        holder[key] = text(entry, chance)
    elif type(entry) is int and chance.random() < 0.5:
        holder[key] = entry + chance.choice([-1, 1])
    else:
        holder[key] = copy.deepcopy(chance.choice(VALUES))
    return damaged


def integers(original, chance):
    """Of bytes that end in int32s. Small ones are mostly indices and counts, so they come first."""
    head = len(original) % 4
    numbers = np.frombuffer(original, "<i4", offset=head).copy()
    small = np.flatnonzero(abs(numbers) < 1000)
    for _ in range(chance.choice([1, 1, 2, 5])):
        numbers[chance.choice(small)] = chance.choice([*NUMBERS, *range(8)])
    return original[:head] + numbers.tobytes()
