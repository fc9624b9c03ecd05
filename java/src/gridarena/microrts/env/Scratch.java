package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.Workbench;
import gridarena.microrts.rules.CellSet;
import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Fog;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;

/** One thread's working memory. Nothing in it outlives the step of one game. */
final class Scratch {
    final Fog fog;
    final Workbench bench;
    final Flood flood;
    final ClaimFilter claimFilter;
    final CellSet enemySight;
    final SharedFeatures shared;
    final Game trial;
    final FeatureRow row = new FeatureRow();
    final Rng rng = new Rng();
    /** For a list of units. */
    final int[] units;
    /** By player. */
    final Orders[] orders;

    Scratch(Setup setup) {
        fog = new Fog(setup);
        bench = new Workbench(setup);
        flood = new Flood(setup.grid());
        claimFilter = new ClaimFilter(setup);
        enemySight = new CellSet(setup.grid());
        shared = new SharedFeatures(setup);
        trial = new Game(setup);
        units = new int[setup.maxUnits()];
        // Some competition bots list a unit more than once.
        orders = new Orders[] {new Orders(4 * setup.maxUnits()), new Orders(4 * setup.maxUnits())};
    }

    /** Asks a bot for its orders, on the view that it is entitled to. */
    Orders ask(Bot bot, Game game, int player) {
        orders[player].clear();
        bot.act(bot.needsWholeBoard() ? game.board : fog.view(game.board, player), orders[player], bench);
        return orders[player];
    }
}
