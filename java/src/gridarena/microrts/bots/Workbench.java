package gridarena.microrts.bots;

import gridarena.microrts.rules.Marks;
import gridarena.microrts.rules.Setup;

/** Working memory that bots need only during a decision. One per thread. */
public final class Workbench {
    final PathFinder paths;
    /** Cells that this tick's wishes lead to, and those of them that were granted. */
    final Marks wished;
    final Marks granted;
    /** Units that have an action in this tick's list. */
    final Marks ordered;
    final Roster workers;
    final Roster others;
    final Roster enemies;
    final Roster piles;
    final Roster depots;
    final Roster jobless;

    public Workbench(Setup setup) {
        wished = new Marks(setup.grid().size);
        granted = new Marks(setup.grid().size);
        ordered = new Marks(setup.maxUnits());
        paths = new PathFinder(setup.grid(), wished);
        workers = new Roster(setup.maxUnits());
        others = new Roster(setup.maxUnits());
        enemies = new Roster(setup.maxUnits());
        piles = new Roster(setup.maxUnits());
        depots = new Roster(setup.maxUnits());
        jobless = new Roster(setup.maxUnits());
    }
}
