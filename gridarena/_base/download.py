"""Fetches one file of a release from the package index that pip is set up to use."""

import ast
import os
import ssl
import subprocess
import sys
from http import HTTPStatus
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn
from unearth import Link, PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import PyPIClient

from gridarena._base.errors import Error
from gridarena._base.releases import MAX_ARCHIVE_BYTES, Release

_SECTIONS = ("global", "install", "download", ":env:")  # Later ones win.


def download(release: Release) -> bytes:
    settings = pip_settings()
    advice = (
        f"Check pip's settings and the network, or get {release.filename} another way and run: "
        f"gridarena install {release.name} --file PATH"
    )
    try:
        with _client(settings) as client:
            link = _find(release, settings, client)
            content = None if link is None else _fetch(link, client)
    except Exception as error:  # The network, TLS and the index each have errors of their own.
        raise Error(f"{release.filename} could not be downloaded: {error}. {advice}") from None
    if content is None:
        raise Error(f"{release.filename} was not found where pip looks for packages. {advice}")
    return content


def pip_settings() -> dict[str, str]:
    """From pip's files and from the PIP_ variables, which count even where pip is missing."""
    command = [sys.executable, "-m", "pip", "config", "list"]
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    pairs = [line.partition("=") for line in listing.splitlines()]
    settings = {
        key.removeprefix(section + "."): str(ast.literal_eval(value))
        for section in _SECTIONS
        for key, _, value in pairs
        if key.startswith(section + ".")
    }
    variables = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
    return settings | {name[4:].lower().replace("_", "-"): v for name, v in variables.items() if v}


def _client(settings: dict[str, str]) -> PyPIClient:
    verify: ssl.SSLContext | bool = True
    if "cert" in settings or "client-cert" in settings:
        authority = Path(settings["cert"]).expanduser() if "cert" in settings else None
        place = "capath" if authority and authority.is_dir() else "cafile"
        verify = ssl.create_default_context(**{place: authority})  # type: ignore[arg-type]
        if "client-cert" in settings:
            verify.load_cert_chain(Path(settings["client-cert"]).expanduser())
    return PyPIClient(
        trusted_hosts=settings.get("trusted-host", "").split(),
        verify=verify,
        timeout=float(settings.get("default-timeout") or settings.get("timeout") or 30),
        proxy=settings.get("proxy") or None,
    )


def _find(release: Release, settings: dict[str, str], client: PyPIClient) -> Link | None:
    indexes = []
    if not _is_on(settings, "no-index"):
        usual = PackageFinder().sources[0]["url"]
        indexes = [settings.get("index-url", usual), *settings.get("extra-index-url", "").split()]
    folders = settings.get("find-links", "").split()
    # Without a terminal, a prompt for a password would wait for ever or end in an EOFError.
    may_ask = sys.stdin is not None and sys.stdin.isatty() and not _is_on(settings, "no-input")
    client.auth = MultiDomainBasicAuth(prompting=may_ask, index_urls=indexes)
    failure: Exception | None = None
    # unearth only logs a refusal, and then reports that the index has no such file.
    answers: list[Any] = []
    client.event_hooks["response"].append(answers.append)
    # One at a time, local ones first, so that a source which is down does not hide the others.
    for source in [{"find_links": [one]} for one in folders] + [
        {"index_urls": [u]} for u in indexes
    ]:
        finder = PackageFinder(client, ignore_compatibility=True, **source)  # type: ignore[arg-type]
        answers.clear()
        try:
            for package in finder.find_all_packages(release.project, allow_yanked=True):
                if package.link.filename == release.filename:
                    return package.link
            if answers and answers[-1].status_code != HTTPStatus.NOT_FOUND:
                _check_status(answers[-1])
        except Exception as error:
            failure = error
    if failure is not None:
        raise failure
    return None


def _is_on(settings: dict[str, str], name: str) -> bool:
    return settings.get(name, "no").lower() in ("1", "true", "yes", "on")


def _check_status(response: Any) -> None:
    status = response.status_code
    if status >= HTTPStatus.BAD_REQUEST:
        denied = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        # Only the host is named, since a URL can hold a password or a token.
        raise ValueError(
            f"{response.url.host} answered {status} {response.reason_phrase}"
            + (", so it wants a valid user name and password" if denied else "")
        )


def _fetch(link: Link, client: PyPIClient) -> bytes:
    content = bytearray()
    columns = TextColumn(link.filename, markup=False), BarColumn(), DownloadColumn()
    with (
        client.get_stream(link.normalized) as response,
        Progress(*columns, console=Console(stderr=True)) as progress,
    ):
        _check_status(response)
        task = progress.add_task("", total=int(response.headers.get("Content-Length", 0)) or None)
        for chunk in response.iter_bytes(1 << 16):
            content += chunk
            progress.advance(task, len(chunk))
            if len(content) > MAX_ARCHIVE_BYTES:
                raise ValueError("it is far too large")
    return bytes(content)
