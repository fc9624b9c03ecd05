"""Shows type aliases by name. Python has expanded them, and some take several lines."""

from typing import Any

from numpy.typing import ArrayLike
from sphinx.application import Sphinx
from sphinx.util.typing import stringify_annotation

from gridarena._core.batch import Array, Policy

# An alias comes before those that it contains.
_ALIASES = {"Policy": Policy, "ArrayLike": ArrayLike, "NDArray": Array}


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", shorten)


def shorten(app: Sphinx, *about: Any) -> tuple[str | None, str | None]:
    parameters, result = about[-2:]
    return parameters and _short(parameters), result and _short(result)


def _short(text: str) -> str:
    for name, alias in _ALIASES.items():
        text = text.replace(stringify_annotation(alias, "smart"), name)
    # A dataclass's default factory is not Python, and would stop Sphinx parsing the signature.
    return text.replace("<factory>", "...")
