package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.BotFactory;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;

/**
 * A single game with no observations, driven order by order. An order on a tape is the x and y
 * of its unit, then its action as {@link Action#save} writes it.
 */
public final class Match {
    private final Game game;
    private final Bot[] bots = new Bot[2];
    private final Scratch scratch;

    /** Starts like the first episode of a batch's game with this seed. */
    public Match(Setup setup, MapSource[] maps, BotFactory[] players, long seed) {
        game = new Game(setup);
        scratch = new Scratch(setup);
        Arena.setUp(game, maps, Arena.ANY_MAP, seed, 0, scratch);
        for (int player = 0; player < 2; player++) {
            bots[player] = players[player].create(setup);
            bots[player].start(player, seed, 0);
        }
    }

    /** A bot's orders for this tick, which are not issued. */
    public int[] ask(int player) {
        Tape out = new Tape();
        Journal.write(game.board, scratch.ask(bots[player], game, player), out);
        return out.toArray();
    }

    /** The caller has checked that each order names a unit of one and the same player. */
    public void issue(int[] tape) {
        Board board = game.board;
        Orders orders = new Orders(tape.length / 5);
        for (Tape in = new Tape(tape); in.hasNext(); ) {
            orders.add(board.occupant[board.grid.cell(in.next(), in.next())], Action.load(board, in));
        }
        game.issue(orders);
    }

    public void tick(int ticks) {
        for (int i = 0; i < ticks; i++) {
            game.tick();
        }
    }

    public int time() {
        return game.board.time;
    }

    public boolean isOver() {
        return game.isOver();
    }

    public int winner() {
        return game.winner();
    }

    /** The game, without the bots' memories. */
    public int[] save() {
        Tape out = new Tape();
        GameCodec.save(game, out);
        return out.toArray();
    }

    /** Tells whether the numbers describe a possible game. If not, the match must not be used. */
    public boolean load(int[] saved) {
        try {
            GameCodec.load(game, new Tape(saved));
            return true;
        } catch (Tape.Impossible impossible) {
            return false;
        }
    }

    /** See {@link Legal#list}. */
    public int[] legalActions(int x, int y) {
        return Legal.list(game.board, x, y);
    }

    /** See {@link GameCodec#describe}. */
    public int[] describe() {
        Tape out = new Tape();
        GameCodec.describe(game.board, out);
        return out.toArray();
    }
}
