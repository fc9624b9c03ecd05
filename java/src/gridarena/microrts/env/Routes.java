package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;

/**
 * One player's walking distances to the nearest of four kinds of goal, round walls, piles and
 * buildings. Three of them change only when a pile or a building comes or goes, and are kept.
 */
final class Routes {
    static final int PILE = 0;
    static final int OWN_BASE = 1;
    static final int ENEMY_BUILDING = 2;
    static final int ENEMY = 3;
    static final int GOALS = 4;

    /** By cell, then by goal, so that a unit's distances share a few cache lines. */
    private final int[] kept;
    private final int[] obstacles;
    private long knownLayout;
    private Flood flood;

    Routes(Grid grid) {
        obstacles = new int[grid.size];
        kept = new int[grid.size * ENEMY];
    }

    /** The search for the enemy goes only as far as it is asked to, and lasts until the flood's next use. */
    void update(Board view, int player, boolean newMap, Flood threadsFlood) {
        flood = threadsFlood;
        long layout = layout(view);
        if (newMap || layout != knownLayout) {
            knownLayout = layout;
            Flood.markObstacles(view, obstacles);
            for (int goal = 0; goal < ENEMY; goal++) {
                searchAndKeep(view, player, goal);
            }
        }
        beginSearch(view);
        for (int i = 0; i < view.ownedCount[1 - player]; i++) {
            flood.addSource(view.units.cell[view.owned[1 - player][i]]);
        }
    }

    /** At least UNREACHED where there is no route. The cell is on the map or beside it. */
    int distance(int goal, int cell) {
        return goal == ENEMY ? flood.spreadTo(cell) : kept[cell * ENEMY + goal];
    }

    /** Like {@link #distance}, but it also works from a building, whose own cell is blocked. */
    int distanceFrom(Grid grid, int goal, int cell) {
        int least = distance(goal, cell);
        if (least == Flood.BLOCKED) {
            for (int direction = 0; direction < 4; direction++) {
                int beside = distance(goal, grid.neighbour(cell, direction));
                least = beside < Flood.UNREACHED ? Math.min(least, beside + 1) : least;
            }
        }
        return least;
    }

    /** The map can be much smaller than the grid, so only it and its border are prepared. */
    private void beginSearch(Board view) {
        for (int y = -1; y <= view.height; y++) {
            int first = view.grid.cell(-1, y);
            System.arraycopy(obstacles, first, flood.scratch, first, view.width + 2);
        }
        flood.begin(flood.scratch);
    }

    private void searchAndKeep(Board view, int player, int goal) {
        beginSearch(view);
        Units units = view.units;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            boolean isGoal = switch (goal) {
                case PILE -> units.type[unit].isResource();
                case OWN_BASE -> units.owner[unit] == player && units.type[unit].isStockpile();
                default -> units.owner[unit] == 1 - player && !units.type[unit].canMove();
            };
            if (isGoal) {
                flood.addSource(units.cell[unit]);
            }
        }
        flood.spread();
        for (int y = -1; y <= view.height; y++) {
            for (int cell = view.grid.cell(-1, y); cell <= view.grid.cell(view.width, y); cell++) {
                kept[cell * ENEMY + goal] = flood.scratch[cell];
            }
        }
    }

    /** A hash of the units that the kept fields depend on. */
    private static long layout(Board view) {
        Units units = view.units;
        long hash = 0;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            UnitType type = units.type[unit];
            if (!type.canMove() | type.isResource() | type.isStockpile()) {
                hash = Rng.mix(hash + ((long) units.id[unit] << 32 | units.cell[unit]));
            }
        }
        return hash;
    }
}
