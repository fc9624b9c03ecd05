"""`gridarena install`."""

from dataclasses import dataclass
from pathlib import Path

import tyro

from gridarena._base.errors import one_of
from gridarena._base.files import read_bytes
from gridarena._base.releases import MAX_ARCHIVE_BYTES
from gridarena._core.registry import engines


@dataclass(frozen=True)
class Arguments:
    """Bring the makers' own release into the cache, or into $GRIDARENA_CACHE."""

    name: tyro.conf.Positional[str]
    """microrts: the competition bots and the original maps. griddly: its games and images."""
    file: Path | None = None
    """Take the release from this file instead of the package index."""
    force: tyro.conf.FlagCreatePairsOff[bool] = False
    """Install it again, even if it is there."""


def main(arguments: list[str]) -> int:
    chosen = tyro.cli(Arguments, args=arguments, prog="gridarena install")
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
