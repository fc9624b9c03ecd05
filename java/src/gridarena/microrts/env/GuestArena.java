package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Follower;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Tape;

/** A seat in a game that is refereed elsewhere. It is told each position, and a step only gives its orders. */
final class GuestArena extends Arena {
    private static final int NEVER = -1;

    /** Of the last step, as {@link Orders#save} writes them. */
    int[] answer;
    private final Follower follower;
    private int askedAt = NEVER;

    /** Takes over the seat of a game against a bot that has just been reset. */
    GuestArena(Arena replaced) {
        super(replaced.settings, replaced.home, replaced.pilot, null, replaced.bot, new Lineup(null, null, null, -1, ""));
        follower = new Follower(game, settings.setup());
    }

    /** Tells whether a step would have ended at this position, so that the player is to be asked. */
    boolean follow(int[] position, Scratch scratch) {
        follower.follow(position);
        boolean isFirst = askedAt == NEVER;
        if (isFirst) {
            home.start(home.player, game);
        }
        int elapsed = isFirst ? 0 : game.board.time - askedAt;
        if (!findActors(scratch) && !isFirst && settings.skipTicks() && elapsed < MAX_TICKS_PER_STEP) {
            return false;
        }
        askedAt = game.board.time;
        show(scratch);
        report(elapsed, 0, false);
        home.announce(0, isFirst);
        return true;
    }

    @Override
    void play(Scratch scratch) {
        Orders orders = scratch.orders[home.player];
        orders.clear();
        if (pilot != null) {
            scratch.ask(pilot, game, home.player);
        } else {
            Board view = scratch.fog.view(game.board, home.player);
            readOrders(home, view, orders);
            screen(home, view, orders, scratch.claimFilter);
        }
        answer = Tape.of(out -> orders.save(game.board, out));
        // For the rewards in the next info. The next position replaces what it does to the game.
        issue(home.player, orders);
    }
}
