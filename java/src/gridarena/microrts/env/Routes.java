package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Rng;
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

    private final int[][] fields = new int[GOALS][];
    private final int[] obstacles;
    private long knownLayout;

    Routes(Grid grid) {
        obstacles = new int[grid.size];
        for (int goal = 0; goal < ENEMY; goal++) {
            fields[goal] = new int[grid.size];
        }
    }

    /** The field of distances to the enemy is the flood's own, and lasts until its next use. */
    void update(Board view, int player, boolean newMap, Flood flood) {
        long layout = layout(view);
        fields[ENEMY] = flood.scratch;
        if (newMap || layout != knownLayout) {
            knownLayout = layout;
            Flood.markObstacles(view, obstacles);
            for (int goal = 0; goal < ENEMY; goal++) {
                search(view, player, goal, flood);
            }
        }
        search(view, player, ENEMY, flood);
    }

    /** At least UNREACHED where there is no route. */
    int distance(int goal, int cell) {
        return fields[goal][cell];
    }

    /** Like {@link #distance}, but it also works from a building, whose own cell is blocked. */
    int distanceFrom(Grid grid, int goal, int cell) {
        int least = fields[goal][cell];
        if (least == Flood.BLOCKED) {
            for (int direction = 0; direction < 4; direction++) {
                int beside = fields[goal][grid.neighbour(cell, direction)];
                least = beside < Flood.UNREACHED ? Math.min(least, beside + 1) : least;
            }
        }
        return least;
    }

    private void search(Board view, int player, int goal, Flood flood) {
        System.arraycopy(obstacles, 0, fields[goal], 0, obstacles.length);
        flood.begin(fields[goal]);
        Units units = view.units;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            boolean isGoal = switch (goal) {
                case PILE -> units.type[unit].isResource();
                case OWN_BASE -> units.owner[unit] == player && units.type[unit].isStockpile();
                case ENEMY_BUILDING -> units.owner[unit] == 1 - player && !units.type[unit].canMove();
                default -> units.owner[unit] == 1 - player;
            };
            if (isGoal) {
                flood.addSource(units.cell[unit]);
            }
        }
        flood.spread();
    }

    /** A hash of the units that the kept fields depend on. */
    private static long layout(Board view) {
        Units units = view.units;
        long hash = 0;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            if (!units.type[unit].canMove() || units.type[unit].isResource() || units.type[unit].isStockpile()) {
                hash = Rng.mix(hash + ((long) units.id[unit] << 32 | units.cell[unit]));
            }
        }
        return hash;
    }
}
