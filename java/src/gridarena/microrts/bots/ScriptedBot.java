package gridarena.microrts.bots;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;

/** A bot whose strategy hands out standing jobs, which this class turns into each tick's orders. */
abstract class ScriptedBot extends Bot {
    final Jobs jobs;

    ScriptedBot(Setup setup) {
        jobs = new Jobs(setup.maxUnits());
    }

    /** The strategy. The bench's rosters describe the view. */
    abstract void giveJobs(Board view, Workbench bench);

    @Override
    public final void start(int seat, long gameSeed, int episode) {
        super.start(seat, gameSeed, episode);
        jobs.clear();
    }

    @Override
    public final void act(Board view, Orders orders, Workbench bench) {
        boolean anyIdle = takeCensus(view, bench);
        jobs.forgetTheDead(view);
        giveJobs(view, bench);
        jobs.forgetFinished(view);
        if (anyIdle) {
            grantWishes(view, orders, bench);
        }
    }

    @Override
    public final void save(Board board, Tape out) {
        super.save(board, out);
        jobs.save(board, out);
    }

    @Override
    public final void load(Board board, Tape in) {
        super.load(board, in);
        jobs.load(board, player, in);
    }

    /** Fills the rosters, and tells whether any own unit is idle. */
    private boolean takeCensus(Board view, Workbench bench) {
        bench.workers.count = bench.others.count = bench.enemies.count = 0;
        bench.piles.count = bench.depots.count = 0;
        Units units = view.units;
        boolean anyIdle = false;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            UnitType type = units.type[unit];
            if (type.isResource()) {
                bench.piles.add(unit);
            }
            if (units.owner[unit] == 1 - player) {
                bench.enemies.add(unit);
            } else if (units.owner[unit] == player) {
                anyIdle |= units.isIdle(unit);
                (type.canHarvest() ? bench.workers : bench.others).add(unit);
                if (type.isStockpile()) {
                    bench.depots.add(unit);
                }
            }
        }
        return anyIdle;
    }

    private void grantWishes(Board view, Orders orders, Workbench bench) {
        bench.wished.clear();
        bench.granted.clear();
        bench.ordered.clear();
        int committed = view.committed[player];
        for (int i = 0; i < jobs.count; i++) {
            int unit = jobs.sequence[i];
            int wish = view.units.isIdle(unit) ? wish(view, unit, bench) : Action.NONE;
            if (wish == Action.NONE) {
                continue;
            }
            if (Action.claimsCell(wish)) {
                int cell = view.destination(unit, wish);
                int cost = view.table.cost(wish);
                if (view.claimed[cell] || !isSolvent(view, 0, cost)) {
                    continue;
                }
                bench.wished.add(cell);
                if (bench.granted.contains(cell) || cost > 0 && committed + cost > view.stock[player]) {
                    continue;
                }
                bench.granted.add(cell);
                committed += cost;
            }
            bench.ordered.add(unit);
            orders.add(unit, wish);
        }
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            if (isIdleOwn(view, unit) && !bench.ordered.contains(unit)) {
                orders.add(unit, Action.waitFor(NAP_TICKS));
            }
        }
    }

    /** The next action of an idle unit's job, or NONE. */
    private int wish(Board view, int unit, Workbench bench) {
        Units units = view.units;
        int here = units.cell[unit];
        switch (jobs.kind[unit]) {
            case Jobs.MOVE:
                return approach(view, here, jobs.site[unit], 0, bench);
            case Jobs.ATTACK:
                int victim = units.cell[jobs.target[unit]];
                int range = units.type[unit].attackRange();
                return view.grid.within(here, victim, range)
                        ? Action.attack(victim)
                        : approach(view, here, victim, range, bench);
            case Jobs.HARVEST:
                boolean loaded = units.load[unit] > 0;
                int goal = units.cell[loaded ? jobs.depot[unit] : jobs.target[unit]];
                int toGoal = view.grid.direction(here, goal);
                return toGoal >= 0
                        ? Action.toward(loaded ? Action.RETURN : Action.HARVEST, toGoal)
                        : approach(view, here, goal, 1, bench);
            case Jobs.BUILD:
                int toSite = view.grid.direction(here, jobs.site[unit]);
                return toSite >= 0
                        ? Action.produce(toSite, jobs.product[unit])
                        : approach(view, here, jobs.site[unit], 1, bench);
            default:
                jobs.kind[unit] = Jobs.TRAINED;
                return train(view, here, view.table.get(jobs.product[unit]), bench);
        }
    }

    private static int approach(Board view, int from, int target, int range, Workbench bench) {
        int direction = bench.paths.firstStep(view, from, target, range);
        return direction == PathFinder.NO_ROUTE ? Action.NONE : Action.toward(Action.MOVE, direction);
    }

    /** Workers come out on the side of the nearest pile, and soldiers on that of the enemy. */
    private static int train(Board view, int building, UnitType product, Workbench bench) {
        Roster goals = product.canHarvest() ? bench.piles : bench.enemies;
        int best = Action.NONE;
        int least = Integer.MAX_VALUE;
        for (int direction = 0; direction < 4; direction++) {
            int cell = view.grid.neighbour(building, direction);
            if (view.isFree(cell)) {
                int goal = goals.nearest(view, cell);
                int distance = goal == Units.NONE ? 0 : view.grid.manhattan(cell, view.units.cell[goal]);
                if (distance < least) {
                    least = distance;
                    best = Action.produce(direction, product.id());
                }
            }
        }
        return best;
    }
}
