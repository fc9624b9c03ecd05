package gridarena.microrts.env;

import gridarena.microrts.bots.Workbench;
import gridarena.microrts.rules.CellSet;
import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Fog;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;

/** One thread's working memory. Nothing in it outlives the step of one game. */
final class Scratch {
    final Fog fog;
    final Workbench bench;
    final Flood flood;
    final Screen screen;
    final CellSet enemySight;
    final Survey survey;
    final FeatureRow row = new FeatureRow();
    final Rng rng = new Rng();
    /** By player. */
    final Orders[] orders;

    Scratch(Setup setup) {
        fog = new Fog(setup);
        bench = new Workbench(setup);
        flood = new Flood(setup.grid());
        screen = new Screen(setup.grid());
        enemySight = new CellSet(setup.grid());
        survey = new Survey(setup);
        orders = new Orders[] {new Orders(setup.maxUnits()), new Orders(setup.maxUnits())};
    }
}
