package gridarena.microrts.entry;

import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.MapGenerator;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.UnitTable;
import java.io.IOException;

/** A throwaway game on our engine. Code that runs for the first time would overrun a tick. */
final class Rehearsal {
    private static final int MOST_TICKS = 2000;

    private Rehearsal() {}

    static int[] anyPosition(Setup setup) {
        UnitTable table = setup.table();
        Game game = new Game(setup);
        new MapGenerator(setup.grid().width, setup.grid().height, table.named("Resource"), table.named("Base"),
                table.named("Worker")).setUp(game, new Rng(), new Flood(setup.grid()));
        return Tape.of(out -> GameCodec.save(game, out));
    }

    /** The time counts from the end of the first tick, which loads the code. */
    static void play(Seat seat, Setup setup, int[] start, long millis) throws IOException {
        try {
            Seat rival = new BotSeat("marshal", 0);
            seat.start(setup, 0);
            rival.start(setup, 1);
            Game game = new Game(setup);
            GameCodec.load(game, new Tape(start));
            tick(game, seat, rival);
            long end = System.nanoTime() + millis * 1_000_000;
            for (int ticks = 1; ticks < MOST_TICKS && !game.isOver() && System.nanoTime() < end; ticks++) {
                tick(game, seat, rival);
            }
        } finally {
            seat.leave();
        }
    }

    private static void tick(Game game, Seat seat, Seat rival) throws IOException {
        int[] position = Tape.of(out -> GameCodec.save(game, out));
        game.issue(Orders.load(game.board, seat.answer(position)));
        game.issue(Orders.load(game.board, rival.answer(position)));
        game.tick();
    }
}
