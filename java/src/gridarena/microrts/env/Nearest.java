package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/** Finds a unit's nearest neighbours, in a straight line; among equals, the oldest first. */
final class Nearest {
    private Nearest() {}

    /** Writes a player's {@code wanted} nearest units from {@code at} on, padded with NONE. */
    static void find(Board view, int unit, int player, int wanted, int[] found, int at) {
        Units units = view.units;
        int here = units.cell[unit];
        Arrays.fill(found, at, at + wanted, Units.NONE);
        int count = 0;
        for (int i = 0; i < view.count; i++) {
            int other = view.list[i];
            if (units.owner[other] != player || other == unit) {
                continue;
            }
            int distance = view.grid.distanceSquared(here, units.cell[other]);
            int rank = count;
            for (; rank > 0 && view.grid.distanceSquared(here, units.cell[found[at + rank - 1]]) > distance; rank--) {
                if (rank < wanted) {
                    found[at + rank] = found[at + rank - 1];
                }
            }
            if (rank < wanted) {
                found[at + rank] = other;
            }
            count = Math.min(wanted, count + 1);
        }
    }
}
