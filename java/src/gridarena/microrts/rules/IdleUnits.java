package gridarena.microrts.rules;

import java.util.Arrays;

/** Each player's idle units, as a bit for each place in the game's list. Few are idle at a time. */
public final class IdleUnits {
    private final int[] list;
    private final int[] owner;
    /** By unit. */
    private final int[] place;
    /** For each 64 places, a word for player 0 and one for player 1. */
    private final long[] words;

    IdleUnits(int[] list, Units units) {
        this.list = list;
        owner = units.owner;
        place = new int[list.length];
        words = new long[2 * (list.length + 63 >> 6)];
    }

    /** Writes a player's idle units, oldest first, and counts them. */
    public int collect(int player, int[] found) {
        int count = 0;
        for (int word = player; word < words.length; word += 2) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                found[count++] = list[word >> 1 << 6 | Long.numberOfTrailingZeros(bits)];
            }
        }
        return count;
    }

    /** Starts over, after units have changed places. */
    void rebuild(Board board) {
        Arrays.fill(words, 0);
        for (int i = 0; i < board.count; i++) {
            enlist(list[i], i, board.units.isIdle(list[i]));
        }
    }

    void enlist(int unit, int at, boolean isIdle) {
        place[unit] = at;
        if (isIdle && owner[unit] != Units.NEUTRAL) {
            add(unit);
        }
    }

    void add(int unit) {
        words[wordOf(unit)] |= 1L << place[unit];
    }

    void remove(int unit) {
        words[wordOf(unit)] &= ~(1L << place[unit]);
    }

    private int wordOf(int unit) {
        return place[unit] >> 6 << 1 | owner[unit];
    }
}
