package gridarena.microrts.bots;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;

/** Makes one type of unit without pause, and sends each at the nearest enemy. */
final class RushBot extends ScriptedBot {
    private final UnitType base;
    private final UnitType worker;
    /** Null in a worker rush, which never has a use for one. */
    private final UnitType barracks;
    private final UnitType soldier;
    private final boolean explores;

    RushBot(Setup setup, String soldierName, boolean explores) {
        super(setup);
        base = setup.table().named("Base");
        worker = setup.table().named("Worker");
        soldier = setup.table().named(soldierName);
        barracks = soldier == worker ? null : setup.table().named("Barracks");
        this.explores = explores;
    }

    @Override
    void giveJobs(Board view, Workbench bench) {
        boolean workerRush = barracks == null;
        boolean hasBase = train(view, base, worker, workerRush || !hasWorker(view, bench), bench);
        boolean hasBarracks = workerRush || train(view, barracks, soldier, true, bench);
        for (int i = 0; i < bench.others.count; i++) {
            int unit = bench.others.units[i];
            if (view.units.type[unit].isSoldier() && view.units.isIdle(unit)) {
                fight(view, unit, bench);
            }
        }

        Roster line = bench.workers;
        int next = 0;
        int funds = view.stock[player];
        int baseSite = Grid.NOWHERE;
        if (!hasBase && next < line.count && funds >= base.cost()) {
            baseSite = build(view, line.units[next++], base, Grid.NOWHERE);
            funds -= base.cost();
        }
        if (!hasBarracks && next < line.count && funds >= barracks.cost()) {
            build(view, line.units[next++], barracks, baseSite);
        }
        int lastGatherer = workerRush ? Math.min(next + 1, line.count) : line.count;
        bench.jobless.count = 0;
        for (; next < lastGatherer; next++) {
            if (!gather(view, line.units[next], bench)) {
                bench.jobless.add(line.units[next]);
            }
        }
        for (; next < line.count; next++) {
            fight(view, line.units[next], bench);
        }
        for (int i = 0; i < bench.jobless.count; i++) {
            fight(view, bench.jobless.units[i], bench);
        }
    }

    private boolean hasWorker(Board view, Workbench bench) {
        for (int i = 0; i < bench.workers.count; i++) {
            if (view.units.type[bench.workers.units[i]] == worker) {
                return true;
            }
        }
        return false;
    }

    /** If wanted, sets the idle buildings of a type to train. Tells whether the bot owns any. */
    private boolean train(Board view, UnitType building, UnitType product, boolean wanted, Workbench bench) {
        boolean owned = false;
        for (int i = 0; i < bench.others.count; i++) {
            int unit = bench.others.units[i];
            if (view.units.type[unit] == building) {
                owned = true;
                if (wanted && view.units.isIdle(unit) && view.stock[player] >= product.cost()) {
                    jobs.train(view, unit, product.id());
                }
            }
        }
        return owned;
    }

    private void fight(Board view, int unit, Workbench bench) {
        int enemy = bench.enemies.nearest(view, view.units.cell[unit]);
        if (enemy != Units.NONE) {
            jobs.attack(view, unit, enemy);
        } else if (explores && view.seen != null) {
            int cell = nearestUnseen(view, view.units.cell[unit]);
            if (cell != Grid.NOWHERE) {
                jobs.move(view, unit, cell);
            }
        }
    }

    private boolean gather(Board view, int unit, Workbench bench) {
        int depot = bench.depots.nearest(view, view.units.cell[unit]);
        if (depot == Units.NONE) {
            return false;
        }
        if (view.units.load[unit] > 0) {
            if (!jobs.harvestsFor(view, unit, depot)) {
                jobs.harvest(view, unit, Units.NONE, depot);
            }
            return true;
        }
        int pile = bench.piles.nearest(view, view.units.cell[unit]);
        if (pile != Units.NONE) {
            jobs.harvest(view, unit, pile, depot);
        }
        return pile != Units.NONE;
    }

    /** Returns the site if it is newly chosen, and NOWHERE if the worker was already on this job. */
    private int build(Board view, int unit, UnitType building, int taken) {
        if (jobs.kind[unit] == Jobs.BUILD && jobs.product[unit] == building.id()) {
            return Grid.NOWHERE;
        }
        int site = chooseSite(view, view.units.cell[unit], taken);
        jobs.build(view, unit, building.id(), site);
        return site;
    }

    /** Scans growing squares: the top, right, bottom and left side, each in reading order. */
    private static int chooseSite(Board view, int centre, int taken) {
        int x = view.grid.x(centre);
        int y = view.grid.y(centre);
        for (int radius = 1; radius < Math.max(view.width, view.height); radius++) {
            for (int side = 0; side < 4; side++) {
                for (int along = -radius; along <= radius; along++) {
                    int cell = view.cellOrNowhere(
                            x + (side % 2 == 0 ? along : Grid.dx(side) * radius),
                            y + (side % 2 == 1 ? along : Grid.dy(side) * radius));
                    if (view.isOpen(cell) && cell != taken) {
                        return cell;
                    }
                }
            }
        }
        return view.grid.cell(-1, 0);
    }

    /** Among equally near cells, the first in reading order. NOWHERE if all are seen. */
    private static int nearestUnseen(Board view, int from) {
        Grid grid = view.grid;
        int x = grid.x(from);
        int y = grid.y(from);
        int best = Grid.NOWHERE;
        int least = Integer.MAX_VALUE;
        for (int radius = 1; radius < Math.max(view.width, view.height) && radius * radius <= least; radius++) {
            for (int dy = -radius; dy <= radius; dy++) {
                int stride = Math.abs(dy) == radius ? 1 : 2 * radius;
                for (int dx = -radius; dx <= radius; dx += stride) {
                    int cell = view.cellOrNowhere(x + dx, y + dy);
                    int distance = dx * dx + dy * dy;
                    if (cell != Grid.NOWHERE && !view.seen.contains(cell)
                            && (distance < least || distance == least && cell < best)) {
                        least = distance;
                        best = cell;
                    }
                }
            }
        }
        return best;
    }
}
