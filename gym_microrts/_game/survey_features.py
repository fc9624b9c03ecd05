"""The name, bounds and meaning of every entry of the "survey" observation, in order."""

from gym_microrts._game.features import TYPE_NAMES, Feature, Group, flag, flags, once
from gym_microrts._game.position import DIRECTIONS


def _count(name: str, most: int, meaning: str) -> Feature:
    return Feature(name, 0, most, meaning)


def _signed(name: str, most: int, meaning: str) -> Feature:
    return Feature(name, -most, most, meaning)


_MOST_COUNTED = dict(zip(TYPE_NAMES, (3, 4, 12, 8, 8, 12), strict=True))
_ROUTES = ("pile", "home", "enemy_building", "enemy", "firing_cell", "work")
_SITES = ("barracks_site", "base_site")
_DANGER = (
    _count("threats_before", 2, "enemies in range that can act before it is there"),
    _count("threats_as", 2, "enemies in range that can act as it gets there"),
    _count("threats_after", 2, "enemies in range that can act only later"),
    _count("threats_near", 2, "enemies one step out of range"),
    _count("first_threat", 32, "24 − the ticks from its arrival until an enemy can attack it"),
    _count("second_threat", 32, "the same for a second enemy"),
    *flags(
        "lethal",
        ("at_once", "soon", "later"),
        "attacks begun by then, by its first blow, or within 12 ticks can kill it",
    ),
    _count("damage", 8, "the damage of the last of those"),
    _count("targets", 2, "armed enemies that it would have in range"),
    _count("targets_slower", 2, "those that cannot attack it at once"),
    _count("targets_killed", 2, "those of them that one blow kills"),
    _count("targets_near", 2, "armed enemies one step out of its range"),
    _count("friends_beside", 3, "armed friends within two steps, if an enemy is within 8"),
    _count("friends_in_time", 2, "friends that can attack the first threat as soon as it attacks"),
    _count("friends_soon", 3, "those that can within 12 more ticks"),
)
_NEIGHBOUR = (
    _count("nearness", 11, "12 − the Manhattan distance; all is 0 if there is no such unit"),
    *flags("is", TYPE_NAMES, "its type"),
    _count("hp", 10, "its hit points"),
    flag("moving", "it is moving"),
    flag("attacking", "it is attacking"),
    _count("ticks_left", 12, "ticks until its action takes effect"),
)

_STEP = Group(
    "Each step, and the cell that it leads to",
    tuple(f"{way}_" for way in DIRECTIONS),
    (
        flag("blocked", "a wall, a pile, a building, or off the map"),
        flag("taken", "that, a unit, or a claim"),
        flag("friend", "an own unit that can move"),
        flag("resting", "an own unit or building with nothing under way"),
        flag("enemy", "an enemy"),
        *(
            feature
            for goal in (*_ROUTES, *_SITES)
            for feature in (
                flag(f"best_to_{goal}", "a shortest route begins so"),
                _count(f"good_to_{goal}", 4, "4 − the steps that this way is longer"),
            )
        ),
        flag("along_lane", "it follows the unit's own lane, homeward with a load"),
        flag("on_lane", "the cell is on a lane that has a gatherer"),
        *flags("is", _SITES, "the cell is that site"),
        _count("open_sides", 4, "its sides that are not blocked"),
        _count("free_sides", 3, "its sides that are not taken"),
        _count("room", 4, "cells in this direction before one is blocked"),
        *_DANGER,
        *(
            feature
            for other in ("enemy0", "enemy1", "enemy2", "ally0")
            for feature in (
                _signed(f"{other}_ahead", 1, "whether that unit will be ahead or behind"),
                _signed(f"{other}_along", 5, "by how many cells"),
                _count(f"{other}_across", 4, "and how far to the side"),
            )
        ),
    ),
)

SURVEY_GROUPS = (
    once(
        "The game",
        _count("time", 64, "ticks ÷ 64"),
        _count("earliness", 16, "16 − ticks ÷ 32"),
        flag("seat", "the observer is player 1"),
        _count("size", 32, "the map's width plus its height, ÷ 4"),
        _count("barracks_time", 16, "ticks to make a Barracks ÷ 16"),
        _count("heavy_cost", 4, "in this unit table"),
        _count("heavy_hp", 8, "in this unit table"),
        _count("heavy_move_time", 16, "in this unit table"),
        _signed("material_balance", 24, "own material less the enemy's"),
        _signed("material_share", 32, "32 × that ÷ their sum"),
    ),
    once(
        "The economy",
        _count("gap", 64, "steps between the two players' nearest buildings"),
        _count("gap_nearness", 16, "20 − those steps"),
        flag("close", "they are 12 or fewer"),
        flag("cut_off", "there is no route to the enemy's buildings"),
        _count("haul", 16, "steps from a Base to the nearest pile"),
        flag("no_haul", "there is no such route"),
        _count("reserves", 32, "resources in the piles that the enemy is no nearer to, ÷ 4"),
        _count("last_reserves", 8, "the same, undivided"),
        _count("piles", 16, "piles on the map"),
        _count("posts", 12, "places for gatherers on the lanes"),
        _count("posts_worth_filling", 8, "no more than one for 8 of the reserves"),
        _count("income", 32, "resources in 200 ticks, if all Workers that have a post gather"),
        _signed("spare_workers", 3, "Workers, made or under way, less the posts worth filling"),
        *flags("affords", (1, 2, 3, 5, 7, 10), "the unclaimed stock is at least so much"),
        flag("has_barracks_site", "there is a site, a Worker that can reach it, and the stock"),
        flag("has_base_site", "there is a site by piles far from all Bases, and such a Worker"),
    ),
    once(
        "Threats to the buildings, in Workers; a soldier counts twice its cost",
        _count("intruders", 12, "enemies within 6 steps, and nearer to them than to their own"),
        flag("any_intruder", "there are some"),
        _count("looming", 16, "enemies within 12 steps"),
        flag("any_looming", "there are some"),
        _count("looming_workers", 8, "the Workers among them"),
        _count("garrison", 16, "own soldiers within 12 steps"),
        _count("militia", 8, "own Workers there that are not building"),
        flag("pressed", "more looms than the garrison"),
        _count("unmatched", 6, "the intruders less the garrison"),
        _signed("margin", 4, "the garrison and the militia less what looms"),
        _count("warning", 48, "steps to the enemy's nearest soldier or building"),
        _signed("army_lead", 12, "the cost of own soldiers less the enemy's, with those under way"),
    ),
    Group(
        "Each side",
        ("own_", "enemy_"),
        (
            _count("funds", 12, "the stock less the cost of production under way"),
            _count("wealth", 12, "that ÷ 4"),
            *(
                feature
                for name, most in _MOST_COUNTED.items()
                for feature in (
                    _count(f"count_{name}", most, "units owned"),
                    _count(f"making_{name}", 2, "units in production"),
                    flag(f"lacks_{name}", "both are 0"),
                )
            ),
            _count("army", 40, "the cost of its soldiers ÷ 2"),
            _count("carried", 4, "resources being carried"),
            _count("wounds", 8, "hit points that its units have lost"),
            _count("building_damage", 10, "hit points that its buildings have lost"),
            _count("site_ticks", 16, "ticks ÷ 16, rounded up, to its last new building"),
            _count("next_soldier", 16, "16 − the ticks until a Barracks is free ÷ 8"),
        ),
    ),
    once(
        "The unit",
        *flags("is", TYPE_NAMES, "its type"),
        _count("hp", 10, "its hit points"),
        flag("loaded", "it carries resources"),
        _count("incoming_damage", 4, "the least damage of the attacks under way on its cell"),
        flag("doomed", "that is enough to kill it"),
        flag("cannot_leave", "new attacks can kill it before a step ends"),
        flag("has_post", "it is the Worker that is nearest to a post"),
        *flags("post", range(4), "the post's rank; shorter lanes come first"),
        _count("post_rank", 8, "the same as a number"),
        _count("lane_length", 12, "the cells of that post's lane"),
        flag("on_own_lane", "it stands on that lane"),
        flag("on_lane", "it stands on a lane that has a gatherer"),
        _count("yard", 25, "cells within three steps that are not blocked"),
        _count("crowding", 12, "the sixteenths of them that own units fill"),
    ),
    Group(
        "Building sites",
        tuple(f"{site}_" for site in _SITES),
        (
            flag("builder", "it is the Worker that could start there first; if not, all is 0"),
            _count("steps", 12, "steps to a side of the site; one on a lane counts as farther"),
            flag("reached", "it stands on the best side"),
        ),
    ),
    Group(
        "Routes",
        tuple(f"to_{goal}_" for goal in _ROUTES),
        (
            flag("exists", "there is such a route; if not, all is 0"),
            _count("steps", 32, "steps that are left after the first"),
            _count("nearness", 6, "6 − those steps"),
        ),
    ),
    Group(
        "Odds against the nearest enemy soldier, and the nearest enemy Worker, within 8 cells",
        ("soldier_", "worker_"),
        (
            _count("nearness", 8, "9 − the Manhattan distance; all is 0 if there is none"),
            _count("theirs", 24, "the strength of the enemies within 5 cells of it"),
            _count("ours", 24, "that of the friends without a post that are about as near as this"),
            _signed("odds", 12, "24 × their difference ÷ their sum"),
            _count("at_home", 6, "7 − its steps to an own building"),
        ),
    ),
    Group("Danger if the unit stays", ("stay_",), _DANGER),
    Group(
        "The four nearest enemies",
        tuple(f"enemy{rank}_" for rank in range(4)),
        (
            *_NEIGHBOUR,
            _count("long_side", 5, "6 − its larger offset, when its action ends"),
            _count("short_side", 3, "3 − its smaller offset then"),
            _signed("leaving", 1, "the change in its distance by then"),
            flag("producing", "it is producing"),
            flag("ready_before", "its action ends before a step of the unit would"),
            flag("ready_as", "it ends on the same tick"),
            flag("in_range", "the unit can attack it"),
            flag("blow_lands", "and it will not have left by then"),
            flag("blow_kills", "one more blow than those under way is sure to kill it"),
            flag("doomed", "attacks under way on its cell are enough to kill it"),
            flag("aims_here", "it is attacking the unit's cell"),
            flag("enters_range", "it will be in the unit's range when its action ends"),
            flag("will_threaten", "the unit will be in its range then"),
            _count("covered", 3, "friends that will have it in range"),
            flag("gathering", "it is harvesting, or has a load"),
        ),
    ),
    Group(
        "The three nearest allies",
        tuple(f"ally{rank}_" for rank in range(3)),
        (
            *_NEIGHBOUR,
            _signed("behind", 3, "how much farther than the unit it will be from enemy 0"),
            flag("has_post", "it has a post"),
        ),
    ),
    _STEP,
)
