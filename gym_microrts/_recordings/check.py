"""What `gridarena check` does with µRTS files."""

from pathlib import Path

from gridarena._base.files import parse_json, read_text
from gym_microrts._game.catalogue import load_map
from gym_microrts._game.map import check_types
from gym_microrts._game.unit_tables import load_unit_table
from gym_microrts._game.xml import parse_xml
from gym_microrts._recordings.bot_game import replay_bot_game, replay_gzipped_bot_game
from gym_microrts._recordings.compare import MAX_BYTES
from gym_microrts._recordings.episode import replay_episodes
from gym_microrts._recordings.trace import replay_trace, replay_zipped_trace

_REPLAYS = {".zip": replay_zipped_trace, ".npz": replay_episodes, ".gz": replay_gzipped_bot_game}


def check_file(path: Path, unit_types: int | Path) -> str:
    """Say what the file is, or raise an error at the first thing that is wrong with it."""
    if path.suffix.lower() in _REPLAYS:
        return _REPLAYS[path.suffix.lower()](path)
    text = read_text(path, MAX_BYTES)
    is_table = False
    if text.lstrip().startswith("{"):
        document = parse_json(text, path)
        if isinstance(document, dict) and "map_xml" in document:
            return replay_bot_game(document, str(path))
        is_table = True
    elif text.lstrip().startswith("<"):
        root = parse_xml(text, str(path))
        if root.tag == "rts.Trace":
            return replay_trace(root)
        is_table = root.tag == "rts.units.UnitTypeTable"
    if is_table:
        return f"unit table of {len(load_unit_table(path).types)} types"
    layout = load_map(path)
    check_types(layout, load_unit_table(unit_types))
    return f"{layout.width}×{layout.height} map with {len(layout.units)} units"
