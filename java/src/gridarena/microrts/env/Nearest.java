package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Units;

/** Finds a unit's nearest neighbours, in a straight line; among equals, the oldest first. */
final class Nearest {
    static final int COUNT = 4;
    /** A key is a squared distance above a place in the player's list. */
    private static final long NO_KEY = Long.MAX_VALUE;

    private Nearest() {}

    /** Writes a player's COUNT nearest units from {@code at} on, padded with NONE. */
    static void find(Board view, int unit, int player, int[] found, int at) {
        int[] owned = view.owned[player];
        int[] cells = view.units.cell;
        long first = NO_KEY;
        long second = NO_KEY;
        long third = NO_KEY;
        long fourth = NO_KEY;
        for (int i = 0; i < view.ownedCount[player]; i++) {
            // An insertion with no branch, since the order of the distances is random.
            long key = owned[i] == unit ? NO_KEY : (long) view.grid.distanceSquared(cells[unit], cells[owned[i]]) << 32 | i;
            fourth = min(fourth, max(third, key));
            third = min(third, max(second, key));
            second = min(second, max(first, key));
            first = min(first, key);
        }
        found[at] = unitOf(first, owned);
        found[at + 1] = unitOf(second, owned);
        found[at + 2] = unitOf(third, owned);
        found[at + 3] = unitOf(fourth, owned);
    }

    private static int unitOf(long key, int[] owned) {
        return key == NO_KEY ? Units.NONE : owned[(int) key];
    }

    /** Java 17 compiles Math.min on longs to a branch. */
    private static long min(long a, long b) {
        return b + (a - b & a - b >> 63);
    }

    private static long max(long a, long b) {
        return a - (a - b & a - b >> 63);
    }
}
