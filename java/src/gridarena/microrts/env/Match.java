package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.BotFactory;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;

/** A single game with no observations, driven by orders as {@link Orders#save} writes them. */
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
        return Tape.of(out -> scratch.ask(bots[player], game, player).save(game.board, out));
    }

    /** The caller has checked that each order names a unit of one and the same player. */
    public void issue(int[] tape) {
        game.issue(Orders.load(game.board, tape));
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
        return Tape.of(out -> GameCodec.save(game, out));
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
        return Tape.of(out -> GameCodec.describe(game.board, out));
    }
}
