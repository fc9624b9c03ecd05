"""A player as one zip file: `player.json`, and its weights and code under `files/`.

Code from a file that was named goes in as source, which any Python can run. Only what has no such
file, like a notebook's class, is pickled.
"""

import io
import json
import os
import sys
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle

from gridarena._base.errors import InputError, needs_extra
from gridarena._base.files import read_bytes
from gridarena._base.machine import usable_cores
from gridarena_agents._config.imports import imported
from gridarena_agents._config.parts import MASKS, NETWORK, Part, find_part, parts
from gridarena_agents._config.players import Player, allow_code, find_player, name_of_player
from gridarena_agents._entry.sources import included, with_neighbours
from gridarena_agents._policies.players import make_player

_VERSION = 1
_DESCRIPTION, _PICKLE, _FILES = "player.json", "player.pickle", "files"
_WEIGHTS = "player.safetensors"
_MAX_BYTES = 1 << 30
_PYTHON = "{}.{}".format(*sys.version_info)


def pack(player: Player, include: Sequence[str | os.PathLike[str]], deterministic: bool) -> bytes:
    name, contents, needed = player.name, {}, list[Part]()
    code: list[Path] = []
    if player.kind == "agent":
        name = f"./{_WEIGHTS}"
        contents[_WEIGHTS], needed = _weights_and_parts(player)
    elif player.file:
        name, code = f"{player.file.name}:{player.member}", [player.file]
    homes = {part: _imported_file_of(part) for part in needed}
    code += dict.fromkeys(file for file in homes.values() if file)
    files = [pair for file in code for pair in _with_needs(file).items()]
    files += included(include, code[0].parent if code else Path.cwd())
    if sum(file.stat().st_size for _, file in files if file.is_file()) > _MAX_BYTES:
        raise InputError("An entry holds at most 1 GiB. Give fewer or smaller files to --include.")
    for place, file in files:
        content = read_bytes(file, _MAX_BYTES)
        if contents.setdefault(place, content) != content:
            raise InputError(f"{file}: the entry has another file named {place}. Rename one.")
    description = {"version": _VERSION, "player": name, "imports": [file.name for file in code]}
    description |= {"deterministic": deterministic, "python": _PYTHON}
    members = {f"{_FILES}/{place}": content for place, content in contents.items()}
    members[_DESCRIPTION] = json.dumps(description).encode()
    homeless = [part for part, file in homes.items() if file is None]
    if homeless or (player.kind == "python" and not player.file):
        members[_PICKLE] = _pickled(player, homeless)
    return _zipped(members)


class Unpacked:
    """Moves this process into the folder, and runs the player's code there."""

    def __init__(self, packed: bytes, folder: Path) -> None:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            archive.extractall(folder)
        description = json.loads((folder / _DESCRIPTION).read_bytes())
        if description["version"] > _VERSION:
            raise InputError("A later gridarena exported this entry. Upgrade the one that runs it.")
        (folder / _FILES).mkdir(exist_ok=True)
        os.chdir(folder / _FILES)
        sys.path.append(str(folder / _FILES))
        for file in description["imports"]:
            allow_code(file)
        code = None
        if (folder / _PICKLE).exists():
            if description["python"] != _PYTHON:
                raise InputError(
                    f"This entry's code was pickled by Python {description['python']}, and this "
                    f"is {_PYTHON}. Choose a Python of the first version with java "
                    "-Dgridarena.python=PATH"
                )
            code, own_parts = cloudpickle.loads((folder / _PICKLE).read_bytes())
            parts.update({(part.kind, part.name): part for part in own_parts})
        self._player = find_player(name_of_player(description["player"] if code is None else code))
        self._deterministic = description["deterministic"]

    def make(self, seed: int) -> Any:
        """A new one for each game."""
        made = make_player(self._player, seed, deterministic=self._deterministic)
        if self._player.kind == "agent":
            sys.modules["torch"].set_num_threads(1 if made.network.per_actor else usable_cores())
        return made() if isinstance(made, type) else made


def _weights_and_parts(player: Player) -> tuple[bytes, list[Part]]:
    """A checkpoint without the state of its training, and the user's parts that it plays with."""
    with needs_extra(f"The player {player.name}"):
        from gridarena_agents._policies.policy import checkpoint_of

    checkpoint = checkpoint_of(player)
    if checkpoint.env_id != "MicroRTS-v0":
        raise InputError(
            f"{player.name} plays {checkpoint.env_id}. The competition is the whole game of µRTS: "
            "give an agent that was trained on MicroRTS-v0."
        )
    masks = str(checkpoint.config.get("masks", "full"))
    needed = find_part(NETWORK, checkpoint.network.spec.name), find_part(MASKS, masks)
    # The other settings name the user's paths and projects.
    kept = ("masks", "options", "steps", "minutes")
    config = {key: value for key, value in checkpoint.config.items() if key in kept}
    with TemporaryDirectory() as folder:
        replace(checkpoint, config=config, optimizer={}, helpers={}).save(Path(folder, _WEIGHTS))
        return Path(folder, _WEIGHTS).read_bytes(), [part for part in needed if part.file]


def _with_needs(file: Path) -> dict[str, Path]:
    return with_neighbours(file) if file.suffix == ".py" else {file.name: file}


def _imported_file_of(part: Part) -> Path | None:
    """Not the running script, which would start all over in the entry."""
    files = [file for file, module in imported.items() if module.__name__ != "__main__"]
    source = Path(getattr(sys.modules.get(part.make.__module__), "__file__", None) or "").resolve()
    for file in files:
        brought = [one.resolve() for one in with_neighbours(file).values()]
        if source in brought and part.file in (one.name for one in brought):
            return file
    return None


def _pickled(player: Player, own_parts: Sequence[Part]) -> bytes:
    code = None if player.file else player.code
    names = {getattr(one, "__module__", "") for one in (code, *(part.make for part in own_parts))}
    with ExitStack() as stack:
        for name in names - cloudpickle.list_registry_pickle_by_value():
            file = Path(getattr(sys.modules.get(name), "__file__", None) or sys.prefix)
            is_installed = any(map(file.is_relative_to, (sys.prefix, sys.base_prefix)))
            if not is_installed and not name.startswith(("gym_microrts.", "gridarena")):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            return bytes(cloudpickle.dumps((code, own_parts)))
        except Exception as error:  # Objects raise what they like.
            raise InputError(
                f"The code of {player.name} cannot be pickled: {error}. Put it in a file of its "
                "own, and name that as FILE.py:NAME or with allow_code."
            ) from None


def _zipped(members: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()
