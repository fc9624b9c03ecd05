package gridarena.microrts.entry;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.BuiltIn;
import gridarena.microrts.bots.Workbench;
import gridarena.microrts.rules.Fog;
import gridarena.microrts.rules.Follower;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;

/** A built-in bot, which runs in the tournament's own process. */
final class BotSeat implements Seat {
    private final String name;
    private final long seed;
    private int player;
    private Bot bot;
    private Game game;
    private Follower follower;
    private Fog fog;
    private Workbench bench;
    private Orders orders;

    BotSeat(String name, long seed) {
        this.name = name;
        this.seed = seed;
    }

    @Override
    public void start(Setup setup, int seat) {
        player = seat;
        bot = new BuiltIn(name).create(setup);
        bot.start(seat, seed, 0);
        game = new Game(setup);
        follower = new Follower(game, setup);
        fog = new Fog(setup);
        bench = new Workbench(setup);
        orders = new Orders(4 * setup.maxUnits());
    }

    @Override
    public int[] answer(int[] position) {
        follower.follow(position);
        orders.clear();
        bot.act(fog.view(game.board, player), orders, bench);
        return Tape.of(out -> orders.save(game.board, out));
    }
}
