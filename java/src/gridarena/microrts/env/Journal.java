package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;

/**
 * What a replay needs: a game as {@link GameCodec#save} writes it, each player's wait timers and
 * sightings as blocks, and every list of orders since.
 * A list is its tick, its length and its orders, in the form that {@link Orders#save} writes. A
 * negative length marks an agent's orders that were dropped, and so never issued.
 */
final class Journal {
    private final Tape tape = new Tape();

    Journal(SavedGame start) {
        GameCodec.save(start.game(), tape);
        for (SavedGame.Seat seat : start.seats()) {
            tape.putBlock(seat.waitTimers());
            tape.putBlock(seat.sightings());
        }
    }

    /** Reads what the constructor writes. */
    static SavedGame readStart(Setup setup, Tape in) {
        Game game = new Game(setup);
        GameCodec.load(game, in);
        SavedGame.Seat[] seats = new SavedGame.Seat[2];
        for (int player = 0; player < 2; player++) {
            seats[player] = new SavedGame.Seat(0, SavedGame.NOTHING, in.nextBlock(), in.nextBlock(), SavedGame.NOTHING);
        }
        return new SavedGame(0, 0, new Rng(), game, SavedGame.BOTH, seats, SavedGame.NOTHING);
    }

    /** Before they are issued, which may turn some into waits. */
    void note(Board board, Orders orders) {
        if (orders.count > 0) {
            tape.put(board.time).put(orders.count);
            orders.save(board, tape);
        }
    }

    void noteDropped(Board board, Orders dropped) {
        if (dropped.count > 0) {
            tape.put(board.time).put(-dropped.count);
            dropped.save(board, tape);
        }
    }

    int[] toArray() {
        return tape.toArray();
    }
}
