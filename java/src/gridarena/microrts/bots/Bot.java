package gridarena.microrts.bots;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Tape;

/** One bot in one game. It is asked on every tick, also when all its units are busy. */
public abstract class Bot {
    /** How long the classic bots park a unit for which they have nothing to do. */
    static final int NAP_TICKS = 10;

    protected final Rng rng = new Rng();
    protected int player;

    /** Forgets everything and takes a seat in a new episode. */
    public void start(int seat, long gameSeed, int episode) {
        player = seat;
        reseed(gameSeed, episode);
    }

    /** Goes on with another random stream, and forgets nothing. */
    public final void reseed(long gameSeed, int episode) {
        rng.seed(gameSeed, episode, player == 0 ? Rng.Stream.BOT_0 : Rng.Stream.BOT_1);
    }

    /** Adds this tick's orders to an empty list. */
    public abstract void act(Board view, Orders orders, Workbench bench);

    /** Whether {@link #act} is to be given the whole game even under fog. */
    public boolean needsWholeBoard() {
        return false;
    }

    /** Whether it has thrown, and the caller has not been told yet. A step then skips no more ticks. */
    public boolean hasFailed() {
        return false;
    }

    /** Called when a game ends other than by its time limit. */
    public void gameOver(int winner) {}

    public void save(Board board, Tape out) {
        out.put(player);
        rng.save(out);
    }

    public void load(Board board, Tape in) {
        player = in.next(0, 1);
        rng.load(in);
    }

    final boolean isIdleOwn(Board view, int unit) {
        return view.units.owner[unit] == player && view.units.isIdle(unit);
    }

    /** Whether the stocks cover what both players have under way, and what this one adds to it. */
    final boolean isSolvent(Board view, int alreadyAdded, int cost) {
        int own = view.committed[player] + alreadyAdded;
        return (own == 0 || own + cost <= view.stock[player])
                && view.committed[1 - player] <= view.stock[1 - player];
    }
}
