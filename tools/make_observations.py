"""Rewrites the feature tables at the end of observations.md from the features' definitions."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from gym_microrts._game import features
from gym_microrts._game.survey_features import SURVEY_GROUPS
from gym_microrts._game.unit_types import STANDARD

PAGE = Path(__file__).parent.with_name("docs") / "observations.md"
MARK = "<!-- make_observations.py writes everything below. -->\n"


def names(items: Iterable[str]) -> str:
    quoted = [f"`{item}`" for item in items]
    return ", ".join(quoted) if len(quoted) <= 8 else f"{quoted[0]} … {quoted[-1]}"


def tables(title: str, groups: Iterable[features.Group]) -> Iterator[str]:
    yield f"\n## {title}\n"
    first = 0
    for group in groups:
        last = first + len(group.prefixes) * len(group.features) - 1
        yield f"\n### {group.title} ({first}–{last})\n\n"
        if group.prefixes != ("",):
            yield f"Once for each of the prefixes {names(group.prefixes)}.\n\n"
        yield "| Name | Values | Meaning |\n|---|---|---|\n"
        for (low, high, meaning), alike in groupby(group.features, lambda feature: feature[1:]):
            values = f"{low} and up" if high == 2**31 - 1 else f"{low} to {high}"
            yield f"| {names(feature.name for feature in alike)} | {values} | {meaning} |\n"
        first = last + 1


def page() -> str:
    parts = [PAGE.read_text(encoding="utf-8").partition(MARK)[0], MARK]
    parts += tables("`planes`", features.plane_groups(STANDARD, fog=True))
    rich = features.rich_group(STANDARD)._replace(title="Counted from the end of the planes")
    parts += tables("`rich`", [rich])
    parts += tables("`table`", [features.TABLE_GROUP])
    parts += tables("`units`", features.UNIT_GROUPS)
    parts += tables("`survey`", SURVEY_GROUPS)
    return "".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
