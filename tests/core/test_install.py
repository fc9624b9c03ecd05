"""`gridarena install`, with a made-up release on an index that the test serves on loopback."""

import hashlib
import io
import os
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import gymnasium as gym
import pytest

from gridarena import Error
from gym_microrts._engine import ENGINE
from processes import run_python

FILES = {
    "top/gym_microrts/microrts/LICENSE": b"a licence",
    "top/gym_microrts/microrts/lib/bots/Coac.jar": b"a jar",
    "top/setup.py": b"raise SystemExit('this must never run')",
}


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "index" / "gym-microrts" / "gym-microrts-0.6.0.tar.gz"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz") as sdist:
        for name, content in FILES.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            sdist.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def release(archive, tmp_path, monkeypatch):
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    made_up = replace(ENGINE.release, sha256=digest)
    monkeypatch.setattr(ENGINE, "release", made_up)
    monkeypatch.setenv("GRIDARENA_CACHE", str(tmp_path / "cache"))
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return made_up


@pytest.fixture
def index_url(archive):
    handler = partial(SimpleHTTPRequestHandler, directory=archive.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def unpacked(release):
    cache = release.folder.parent
    return sorted(
        path.relative_to(release.folder).as_posix() for path in cache.rglob("*") if path.is_file()
    )


def test_a_local_file_is_unpacked_without_its_python_and_the_licence_is_named(
    cli, release, archive
):
    status, output, _ = cli("install", "microrts", "--file", archive)
    assert (status, unpacked(release)) == (0, ["LICENSE", "lib/bots/Coac.jar"])
    assert "GPL" in output


def test_the_index_in_pips_configuration_is_used(cli, release, index_url, tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text(
        f"[global]\nindex-url = {index_url}\nextra-index-url =\nfind-links ="
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.delenv("PIP_NO_INDEX")
    assert cli("install", "microrts")[0] == 0
    assert unpacked(release) == ["LICENSE", "lib/bots/Coac.jar"]


def test_find_links_are_used_and_no_index_is_obeyed(cli, release, archive, monkeypatch):
    status, _, errors = cli("install", "microrts")
    assert (status, release.is_installed) == (1, False)
    assert "--file PATH" in errors
    monkeypatch.setenv("PIP_FIND_LINKS", str(archive.parent))
    assert cli("install", "microrts")[0] == 0


def test_a_wrong_file_or_a_full_disk_leaves_the_installation_as_it_was(
    cli, release, archive, monkeypatch
):
    cli("install", "microrts", "--file", archive)
    assert "SHA-256" in cli("install", "microrts", "--file", __file__)[2]

    def full_disk(*files):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copyfileobj", full_disk)
    assert "No space left" in cli("install", "microrts", "--file", archive)[2]
    assert unpacked(release) == ["LICENSE", "lib/bots/Coac.jar"]


@pytest.mark.parametrize("options", [{"opponent": "coacAI"}, {"map": "NoWhereToRun9x8"}])
def test_nothing_downloads_unasked(options):
    with pytest.raises(Error, match="Run: gridarena install microrts"):
        gym.make("MicroRTS-v0", **options)


def test_a_killed_installation_leaves_nothing_installed_and_is_cleared_away(cli, release, archive):
    script = f"""
        import os, shutil
        from gridarena._base.releases import Release
        shutil.copyfileobj = lambda *files: os._exit(0)
        {release!r}.install(open({str(archive)!r}, "rb").read(), "it")
    """
    run_python(script)
    (left,) = release.folder.parent.iterdir()
    assert not release.is_installed
    os.utime(left, (0, 0))
    assert cli("install", "microrts", "--file", archive)[0] == 0
    assert unpacked(release) == ["LICENSE", "lib/bots/Coac.jar"]


def test_installations_at_the_same_time_leave_one_whole_copy(release, archive):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(release.install, [archive.read_bytes()] * 40, "it" * 20))
    assert unpacked(release) == ["LICENSE", "lib/bots/Coac.jar"]


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "401 Unauthorized, so it wants"), (500, "500 Internal Server"), (404, "was not found")],
)
def test_an_indexs_refusal_is_named(status, message, cli, release, monkeypatch):
    class Refusing(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{server.server_port}/")
        monkeypatch.delenv("PIP_NO_INDEX")
        exit_status, _, errors = cli("install", "microrts")
        server.shutdown()
    assert (exit_status, release.is_installed) == (1, False)
    assert message in errors
    assert "secret" not in errors


@pytest.mark.parametrize("name", ["my map.xml", "LICENSE"])
def test_installing_again_keeps_what_the_user_added_or_edited(name, cli, release, archive):
    cli("install", "microrts", "--file", archive)
    (release.folder / name).write_text("mine")
    output = cli("install", "microrts", "--file", archive)[1]
    (kept,) = set(release.folder.parent.iterdir()) - {release.folder}
    assert (kept / name).read_text() == "mine"
    assert str(kept) in output
    assert (release.folder / "LICENSE").read_text() == "a licence"
