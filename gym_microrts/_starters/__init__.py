"""The bots that `gridarena new` writes."""

import re
from pathlib import Path

from gridarena._base.errors import InputError
from gridarena._base.files import quoted_for_shell, write_atomically
from gym_microrts._game.release import RELEASE

_CLASS, _OTHER_CLASS = "Starter", "MyBot"


def write_bot(path: Path) -> str:
    """In the language of the path's suffix. Returns the commands to run next."""
    return _write_java(path) if path.suffix.lower() == ".java" else _write_python(path)


def _write_python(path: Path) -> str:
    text = Path(__file__).with_name("starter.py").read_text(encoding="utf-8")
    name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", path.stem))
    name = name if _is_free(name, text) else _OTHER_CLASS
    write_atomically(path, text.replace(_CLASS, name).encode())
    return "\n".join([f"python {quoted_for_shell(path)}", *_ways_to_enter(path, name)])


def _write_java(path: Path) -> str:
    text = Path(__file__).with_name("Starter.java").read_text(encoding="utf-8")
    name = path.stem
    if path.suffix != ".java" or not _is_free(name, text):
        raise InputError(
            f"{path}: Java names the class after the file, and cannot use this name. Use letters "
            "and digits, start with a capital and avoid µRTS's own classes, as in "
            f"{_OTHER_CLASS}.java."
        )
    write_atomically(path, text.replace(_CLASS, name).encode())
    jar = path.with_suffix(".jar")
    source, classes, archive, engine = map(
        quoted_for_shell,
        (path, path.with_name(f"{name}-classes"), jar, RELEASE.folder / "microrts.jar"),
    )
    commands = [
        f"javac --release 17 -cp {engine} -d {classes} {source}",
        f"jar cf {archive} -C {classes} .",
        *_ways_to_enter(jar, name),
    ]
    return "\n".join(["gridarena install microrts"] * (not RELEASE.is_installed) + commands)


def _is_free(name: str, starter: str) -> bool:
    """Whether it can name the starter's class."""
    code = re.sub(r'"""[\s\S]*?"""|"[^"\n]*"|/\*[\s\S]*?\*/|(#|//).*', "", starter)
    taken = {*re.findall(r"\w+", code), "None", "True", "False"} - {_CLASS}
    return bool(re.fullmatch(r"[A-Z][A-Za-z0-9_]*", name)) and name not in taken


def _ways_to_enter(file: Path, name: str) -> list[str]:
    player = quoted_for_shell(Path(f"{file}:{name}"))
    return [
        f"gridarena play basesWorkers8x8 {player} workerRushAI",
        f"gridarena league {player} workerRushAI lightRushAI",
    ]
