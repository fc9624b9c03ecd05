"""Makes a site of pages that are written to be read in the repository."""

import re
import shutil
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

_TABLE = re.compile(r"^\| *(.*?) *\|.*\n\|[-:| ]+\n((?:\|.*\n)+)", re.MULTILINE)
_PAGE_IN_FIRST_CELL = re.compile(r"^\| *\[[^]]+\]\(([^)#]+)\.md\)", re.MULTILINE)


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("doctree-read", unlink_folders)
    app.connect("build-finished", add_front_page)


def sections(app: Sphinx) -> list[tuple[str, list[str]]]:
    """The README's tables of pages: the first header of each, and the pages in its rows."""
    readme = Path(app.srcdir, "README.md").read_text(encoding="utf-8")
    tables = [(title, _PAGE_IN_FIRST_CELL.findall(rows)) for title, rows in _TABLE.findall(readme)]
    return [(title, pages) for title, pages in tables if pages]


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """The README's tables are the sidebar. A folder's other pages go under its own README."""
    if page == "README":
        for title, pages in sections(app):
            source[0] += _toctree(pages, f":caption: {title}")
    elif page.endswith("/README"):
        listed = {one for _, pages in sections(app) for one in pages}
        folder = page.removesuffix("README")
        below = {one for one in app.env.found_docs if one.startswith(folder)}
        source[0] += _toctree(sorted(below - listed - {page}))


def _toctree(pages: list[str], *options: str) -> str:
    lines = ["", "```{toctree}", ":hidden:", *options, "", *(f"/{one}" for one in pages), "```", ""]
    return "\n".join(lines)


def unlink_folders(app: Sphinx, tree: nodes.document) -> None:
    """A link to a file becomes a download. A folder cannot, so only the link's text stays."""
    here = app.env.doc2path(app.env.docname).parent
    for link in list(tree.findall(addnodes.pending_xref)):
        if link["reftype"] == "myst" and not link["refdomain"]:
            target = link["reftarget"]
            if target and (here / target).is_dir():
                link.replace_self(link.children)


def add_front_page(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")
