"""The header, symbols and defaults of a text map, which its reader and its writer share."""

from gym_microrts._game.unit_types import NEUTRAL, STANDARD

HEADER = "microrts-map"
VERSION = 1
FLOOR, WALL, PILE = ".", "#", "$"
_LETTERS = {"Base": "B", "Barracks": "K", "Worker": "W", "Light": "L", "Heavy": "H", "Ranged": "R"}
SYMBOLS = {PILE: ("Resource", NEUTRAL)} | {
    symbol: (name, owner)
    for name, letter in _LETTERS.items()
    for owner, symbol in enumerate((letter, letter.lower()))
}
_SYMBOL_OF = {unit: symbol for symbol, unit in SYMBOLS.items()}
FULL_HP = {unit_type.name: unit_type.hp for unit_type in STANDARD.types}
LEGEND = ". floor, # wall, $ pile, " + ", ".join(f"{s} {name}" for name, s in _LETTERS.items())
DEFAULT_STOCK, DEFAULT_PILE = 5, 20


def symbol(type_name: str, owner: int) -> str:
    """A unit that has no symbol of its own borrows that of its owner's Worker, or of a pile."""
    return _SYMBOL_OF.get((type_name, owner)) or _SYMBOL_OF.get(("Worker", owner), PILE)
