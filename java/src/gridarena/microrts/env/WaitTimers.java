package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/**
 * Waits of several ticks. A waiting unit stays idle in the game but is not asked, until its time is
 * up, its legal actions change, or an enemy near it appears, disappears, sets off or arrives.
 */
final class WaitTimers {
    private static final int NEAR = 5;

    private final int ticks;
    private final int[] endsAt;
    /** A hash of what the unit was facing when last asked. */
    private final long[] situation;

    WaitTimers(int capacity, int ticks) {
        this.ticks = ticks;
        endsAt = new int[capacity];
        situation = new long[capacity];
    }

    void clear() {
        Arrays.fill(endsAt, 0);
    }

    void begin(Board view, int unit) {
        endsAt[unit] = view.time + ticks;
    }

    boolean isAwake(Board view, int unit, long options) {
        long now = situation(view, unit, options);
        if (endsAt[unit] > view.time && now == situation[unit]) {
            return false;
        }
        endsAt[unit] = 0;
        situation[unit] = now;
        return true;
    }

    void save(Board board, Tape out) {
        for (int i = 0; i < board.count; i++) {
            out.put(endsAt[board.list[i]]).putLong(situation[board.list[i]]);
        }
    }

    void load(Board board, Tape in) {
        clear();
        for (int i = 0; i < board.count; i++) {
            endsAt[board.list[i]] = in.next();
            situation[board.list[i]] = in.nextLong();
        }
    }

    private static long situation(Board view, int unit, long options) {
        Units units = view.units;
        long hash = Rng.mix(Rng.mix(options) + units.id[unit]);
        int enemy = 1 - units.owner[unit];
        for (int i = 0; i < view.ownedCount[enemy]; i++) {
            int other = view.owned[enemy][i];
            int cell = units.cell[other];
            if (view.grid.manhattan(cell, units.cell[unit]) <= NEAR) {
                int action = units.action[other];
                int heading = Action.kind(action) == Action.MOVE ? Action.direction(action) : 4;
                hash = Rng.mix(hash + (view.grid.x(cell) << 16 | view.grid.y(cell) << 3 | heading));
            }
        }
        return hash;
    }
}
