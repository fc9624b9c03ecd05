package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import java.nio.ByteBuffer;

/** One slot's way to act: which units are asked, their masks, and what their answers mean. */
abstract class ActionFormat {
    /** The units asked in this step, and the {@link Legal} options of each. */
    final int[] actors;
    final long[] options;
    int count;

    final ByteBuffer masks;
    final int maskWidth;
    /** Null if a wait lasts one tick. */
    final WaitTimers waitTimers;
    private final int[] answers;
    private final int maskStart;
    private final boolean strict;
    private final boolean asksWaiters;

    ActionFormat(Setup setup, SlotGroup side, int slot, ActorList listed, boolean asksWaiters) {
        Encoding encoding = side.encoding();
        actors = new int[setup.maxUnits()];
        options = new long[setup.maxUnits()];
        masks = side.buffers().masks();
        answers = listed.answers;
        maskWidth = encoding.maskWidth();
        maskStart = slot * encoding.rows() * maskWidth;
        strict = encoding.strictMasks();
        waitTimers = encoding.waitTicks() > 1 ? new WaitTimers(setup.maxUnits(), encoding.waitTicks()) : null;
        this.asksWaiters = asksWaiters;
    }

    /** Rewrites the rows of the mask of this step's actors and of the last step's. */
    abstract void writeMasks(Board view, int player);

    /** The row of the slot's mask and actions that belongs to an actor. */
    abstract int row(int actor);

    /** Turns the answer at a place in the list of actors, which is not a wait, into an action. */
    abstract int decode(Board view, int player, int actor, int place);

    /** Writes a random legal answer in a row of the array. */
    abstract void sample(Rng rng, int actor, ActionArray out, int row);

    /** The reverse of {@link #decode}, into a row of zeros. What the mask forbids, or cannot name, stays a wait. */
    abstract void encode(Board view, int player, int actor, int action, ActionArray out, int row);

    /** Finds the actors, and tells whether any of them can do more than wait. */
    final boolean findActors(Board view, int player) {
        int idle = view.idle.collect(player, actors);
        int found = 0;
        long anyOption = Legal.ONLY_WAIT;
        for (int i = 0; i < idle; i++) {
            int unit = actors[i];
            long legal = Legal.options(view, unit, strict);
            if ((waitTimers == null || waitTimers.isAwake(view, unit, legal)) && (asksWaiters || legal != Legal.ONLY_WAIT)) {
                actors[found] = unit;
                options[found++] = legal;
                anyOption |= legal;
            }
        }
        count = found;
        return anyOption != Legal.ONLY_WAIT;
    }

    /** Waits are left out of the list: a wait of one tick and no order at all play the same. */
    void readOrders(Board view, int player, int firstPlace, Orders orders) {
        for (int i = 0; i < count; i++) {
            if (answer(firstPlace + i) != Action.WAIT) {
                orders.add(actors[i], decode(view, player, i, firstPlace + i));
            } else if (waitTimers != null) {
                waitTimers.begin(view, actors[i]);
            }
        }
    }

    /** Stops asking a unit. */
    final void drop(int actor) {
        count--;
        System.arraycopy(actors, actor + 1, actors, actor, count - actor);
        System.arraycopy(options, actor + 1, options, actor, count - actor);
    }

    /** See {@link ActorList#answers}. */
    final int answer(int place) {
        return answers[place];
    }

    final int rowStart(int row) {
        return maskStart + row * maskWidth;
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
