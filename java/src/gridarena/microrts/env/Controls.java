package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import java.nio.ByteBuffer;

/** One slot's way to act: which units are asked, their masks, and what their answers mean. */
abstract class Controls {
    /** The units asked in this step, and the {@link Legal} options of each. */
    final int[] actors;
    final long[] options;
    int count;

    final ByteBuffer masks;
    final int maskWidth;
    /** Null if a wait lasts one tick. */
    final Naps naps;
    private final ByteBuffer answers;
    private final int maskStart;
    private final int components;
    private final boolean strict;
    private final boolean asksWaiters;

    Controls(Setup setup, Side side, int slot, boolean asksWaiters) {
        Encoding encoding = side.encoding();
        actors = new int[setup.maxUnits()];
        options = new long[setup.maxUnits()];
        masks = side.buffers().masks();
        answers = side.buffers().orders();
        maskWidth = encoding.maskWidth();
        maskStart = slot * encoding.rows() * maskWidth;
        components = encoding.choices().length;
        strict = encoding.strictMasks();
        naps = encoding.waitTicks() > 1 ? new Naps(setup.maxUnits(), encoding.waitTicks()) : null;
        this.asksWaiters = asksWaiters;
    }

    /** Settles the order of the actors and rewrites the parts of the mask that changed. */
    abstract void writeMasks(Board view, int player);

    /** The row of the slot's mask and actions that belongs to an actor. */
    abstract int row(int actor);

    /** Turns the answer at a place in the orders buffer into an action. */
    abstract int decode(Board view, int player, int actor, int place);

    /** Writes a random legal answer at a place in the orders buffer. */
    abstract void sample(Rng rng, int actor, int place);

    /** Finds the actors, and tells whether any of them can do more than wait. */
    final boolean findActors(Board view, int player) {
        int found = 0;
        boolean anyChoice = false;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            if (view.units.owner[unit] != player || !view.units.isIdle(unit)) {
                continue;
            }
            long legal = Legal.options(view, unit, strict);
            boolean hasChoice = legal != Legal.ONLY_WAIT;
            if ((naps == null || naps.isAwake(view, unit, legal)) && (hasChoice || asksWaiters)) {
                actors[found] = unit;
                options[found++] = legal;
                anyChoice |= hasChoice;
            }
        }
        count = found;
        return anyChoice;
    }

    /** Waits are left out of the list: a wait of one tick and no order at all play the same. */
    final void readOrders(Board view, int player, int firstPlace, Screen screen, Orders orders) {
        screen.begin(view, player);
        for (int i = 0; i < count; i++) {
            int action = decode(view, player, i, firstPlace + i);
            if (Action.kind(action) == Action.WAIT) {
                if (naps != null) {
                    naps.begin(view, actors[i]);
                }
            } else if (screen.admits(view, actors[i], action)) {
                orders.add(actors[i], action);
            }
        }
    }

    final int answer(int place, int component) {
        return (int) answers.getLong((place * components + component) * Long.BYTES);
    }

    final void setAnswer(int place, int component, int value) {
        answers.putLong((place * components + component) * Long.BYTES, value);
    }

    final int rowStart(int row) {
        return maskStart + row * maskWidth;
    }

    /** Writes the mask entries at which two sets of bits differ. */
    final void writeBits(int row, long before, long after) {
        int start = rowStart(row);
        for (long differing = before ^ after; differing != 0; differing &= differing - 1) {
            int bit = Long.numberOfTrailingZeros(differing);
            masks.put(start + bit, (byte) (after >>> bit & 1));
        }
    }

    /** The position of a random set bit, or 0 if there is none. */
    static int randomBit(Rng rng, long bits) {
        if (bits == 0) {
            return 0;
        }
        for (int skipped = rng.below(Long.bitCount(bits)); skipped > 0; skipped--) {
            bits &= bits - 1;
        }
        return Long.numberOfTrailingZeros(bits);
    }
}
