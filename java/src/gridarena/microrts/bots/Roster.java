package gridarena.microrts.bots;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Units;

/** Some of a board's units, in unit list order. */
final class Roster {
    final int[] units;
    int count;

    Roster(int capacity) {
        units = new int[capacity];
    }

    void add(int unit) {
        units[count++] = unit;
    }

    /** The first of the units at the least Manhattan distance, or NONE. */
    int nearest(Board view, int cell) {
        int nearest = Units.NONE;
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            int distance = view.grid.manhattan(cell, view.units.cell[units[i]]);
            if (distance < least) {
                least = distance;
                nearest = units[i];
            }
        }
        return nearest;
    }
}
