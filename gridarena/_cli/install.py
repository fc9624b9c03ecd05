"""`gridarena install`."""

from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import one_of
from gridarena._base.files import read_bytes
from gridarena._base.flags import parse
from gridarena._base.releases import MAX_ARCHIVE_BYTES
from gridarena._core.registry import engines


@dataclass(frozen=True)
class Arguments:
    """Download the original bots, maps or games, which gridarena does not include.

    They go into your cache folder, or into $GRIDARENA_CACHE if that is set.
    """

    name: tyro.conf.Positional[str]
    """microrts for the competition bots and the original maps, or griddly for Griddly's games and
    images."""
    file: Path | None = None
    """Install from this archive instead of downloading."""
    force: tyro.conf.FlagCreatePairsOff[bool] = False
    """Install again, even if it is already there."""


def main(arguments: list[str]) -> int:
    chosen = parse(Arguments, arguments, "install")
    releases = {engine.release.name: engine.release for engine in engines()}
    release = releases[one_of("release", chosen.name, releases)]
    print(release.notice)
    kept = None
    if chosen.file is not None:
        kept = release.install(read_bytes(chosen.file, MAX_ARCHIVE_BYTES), str(chosen.file))
    elif chosen.force or not release.is_installed:
        from gridarena._base.download import download

        kept = release.install(download(release), "The download")
    if kept is not None:
        print(f"The folder that was there held other or edited files. It is now {kept}")
    print(f"{release.project} {release.version} is installed in {release.folder}")
    return 0
