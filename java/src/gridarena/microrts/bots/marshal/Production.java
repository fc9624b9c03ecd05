package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.UnitType;

/** What the stock is spent on: defence first, then a first barracks, soldiers, gatherers and more buildings. */
final class Production {
    private static final int WORKERS_BEFORE_BARRACKS = 2;
    /** How many more workers than the enemy's near ones it keeps. */
    private static final int MILITIA_MARGIN = 1;
    /** With a gap up to this, the enemy's next worker is a threat before it is made. */
    private static final int CLOSE_GAP = 12;
    private static final int CLOSE_MARGIN = 1;
    private static final int BUILD_DEFICIT = 1;
    private static final int BUILD_SPARE = 0;
    /** A further barracks needs so much left to spend for each that there is already. */
    private static final int RESOURCES_PER_BARRACKS = 20;
    private static final int MAX_BARRACKS = 6;
    private static final int SPARE_FUNDS = 1;
    /** Of a hundred soldiers, how many are runners when the enemy has only shooters, and brawlers anyway. */
    private static final int RUNNER_SHARE = 0;
    private static final int BRAWLER_SHARE = 0;
    /** Brawlers for every hundred enemies that shooters cannot stop. */
    private static final int BRAWLERS_PER_CHARGERS = 60;
    /** It looks for a new mining site once the nearest pile is so far, or the stock so high. */
    private static final int LONG_HAUL = 8;

    /** The building to put up next and its site; null and NOWHERE if there is none. */
    UnitType project;
    int site;

    private final Scene scene;
    private final Roles roles;
    private final Terrain terrain;
    private final Economy economy;
    private final Threats threats;
    private final Sites sites;
    private final Rng rng;

    Production(Scene scene, Roles roles, Terrain terrain, Economy economy, Threats threats, Rng rng) {
        this.scene = scene;
        this.roles = roles;
        this.terrain = terrain;
        this.economy = economy;
        this.threats = threats;
        this.rng = rng;
        sites = new Sites(scene, terrain);
    }

    /** Chooses the project, which may be one to save up for. */
    void plan() {
        project = null;
        site = Grid.NOWHERE;
        Force own = scene.own;
        if (own.made(roles.worker) == 0) {
            return;
        }
        int barracks = own.planned(roles.barracks);
        if (roles.depot != null && own.planned(roles.depot) == own.made(roles.depot)) {
            boolean isFirst = own.made(roles.depot) == 0;
            boolean affordable = scene.funds >= roles.depot.cost();
            boolean expands = threats.present == 0 && terrain.haul >= LONG_HAUL && (affordable || own.armyCost() > scene.enemy.armyCost());
            if (isFirst ? affordable : expands) {
                choose(roles.depot, sites.forDepot(roles.depot.cost(), isFirst));
            }
        }
        if (project == null && roles.barracks != null && (barracks == 0 ? wantsFirstBarracks() : wantsMoreBarracks(barracks))) {
            choose(roles.barracks, sites.forBarracks());
        }
    }

    /** The order for an idle building, or NONE. */
    int train(Piece building) {
        int saved = project == null ? 0 : project.cost();
        UnitType soldier = soldierFrom(building.type);
        if (soldier != null) {
            boolean saves = project == roles.depot && threats.looming <= threats.garrison || isShortOfGatherers();
            int kept = !saves ? 0 : project == roles.depot ? saved : roles.worker.cost();
            if (scene.funds - kept >= soldier.cost()) {
                return produce(building, soldier, terrain.fromEnemy);
            }
        }
        UnitType worker = roles.worker;
        if (worker == null || !building.type.canProduce(worker.id()) || scene.funds < worker.cost()) {
            return Action.NONE;
        }
        boolean gathers = scene.own.planned(worker) < economy.wanted + builders();
        boolean urgent = isShortOfGatherers() || isShortOfMilitia() || scene.own.planned(worker) == 0;
        boolean onlyChoice = scene.own.planned(roles.barracks) == 0 && project == null;
        if (urgent || onlyChoice || gathers && scene.funds - saved >= worker.cost()) {
            return produce(building, worker, scene.own.planned(worker) < economy.room ? terrain.fromPiles : terrain.fromEnemy);
        }
        return Action.NONE;
    }

    private void choose(UnitType type, int cell) {
        project = cell == Grid.NOWHERE ? null : type;
        site = cell;
    }

    private boolean wantsFirstBarracks() {
        boolean canTrainWorkers = scene.own.made(roles.depot) > 0 && economy.room > 0;
        boolean paysOff = scene.funds + economy.reserves >= 2 * roles.barracks.cost() || terrain.gap == Field.FAR && scene.funds + economy.reserves > roles.barracks.cost();
        return paysOff && threats.present < threats.militia + threats.garrison
                && (!canTrainWorkers || scene.own.planned(roles.worker) >= WORKERS_BEFORE_BARRACKS
 && threats.militia + threats.garrison + BUILD_DEFICIT >= threats.looming && (!isShortOfMilitia() || scene.funds >= roles.barracks.cost() + BUILD_SPARE));
    }

    private boolean wantsMoreBarracks(int barracks) {
        int idle = 0;
        for (int i = 0; i < scene.own.buildings.count; i++) {
            Piece building = scene.own.buildings.pieces[i];
            idle += building.type == roles.barracks && building.isResting() ? 1 : 0;
        }
        return barracks < MAX_BARRACKS && idle == 0 && threats.present <= threats.garrison
                && scene.funds >= roles.barracks.cost() + SPARE_FUNDS
                && scene.funds + economy.reserves >= RESOURCES_PER_BARRACKS * barracks + roles.barracks.cost();
    }

    private boolean isShortOfGatherers() {
        return scene.own.made(roles.depot) > 0 && scene.own.planned(roles.worker) < Math.min(2, economy.wanted);
    }

    private boolean isShortOfMilitia() {
        int coming = scene.own.planned(roles.worker) - scene.own.made(roles.worker);
        int margin = threats.looming == 0 ? 0 : MILITIA_MARGIN;
        if (terrain.gap <= CLOSE_GAP) {
            margin += CLOSE_MARGIN + scene.enemy.planned(roles.worker) - scene.enemy.made(roles.worker);
        }
        return threats.militia + coming + threats.garrison < threats.looming + margin;
    }

    private int builders() {
        return scene.own.planned(roles.barracks) - scene.own.made(roles.barracks);
    }

    /** The soldier that suits the enemy's army, of those that a building makes; or null. */
    private UnitType soldierFrom(UnitType building) {
        UnitType wish = building == roles.barracks ? bestSoldier() : null;
        for (int i = 0; wish == null && i < building.produces().length; i++) {
            UnitType product = scene.table.get(building.produces()[i]);
            wish = Roles.isMobileSoldier(product) ? product : null;
        }
        return wish;
    }

    private UnitType bestSoldier() {
        if (roles.shooter == null || roles.brawler == null) {
            return roles.shooter == null ? roles.brawler : roles.shooter;
        }
        if (terrain.gap == Field.FAR && scene.enemy.buildings.count > 0) {
            return roles.shooter;
        }
        int chargers = 0;
        int shooters = 0;
        int others = 0;
        for (int id = 0; id < scene.table.size(); id++) {
            UnitType type = scene.table.get(id);
            int count = Roles.isMobileSoldier(type) ? scene.enemy.planned(type) : 0;
            if (type.attackRange() > 1) {
                shooters += count;
            } else if (roles.shooterStops(type)) {
                others += count;
            } else {
                chargers += count;
            }
        }
        if (100 * scene.own.planned(roles.brawler) < BRAWLERS_PER_CHARGERS * chargers) {
            return roles.brawler;
        }
        if (100 * scene.own.planned(roles.runner) < RUNNER_SHARE * (shooters - others)) {
            return roles.runner;
        }
        return rng.below(100) < BRAWLER_SHARE ? roles.brawler : roles.shooter;
    }

    /** Puts the unit out on the free side that is nearest to its goal. */
    private int produce(Piece building, UnitType product, Field goal) {
        int best = Action.NONE;
        int least = Integer.MAX_VALUE;
        for (int rank = 0; rank < 4; rank++) {
            int direction = scene.direction(rank);
            int cell = scene.grid.neighbour(building.cell, direction);
            if (!scene.taken[cell]) {
                int cost = goal.at(cell) + (terrain.isLane(cell, 0) ? LANE_STEPS : 0) + (terrain.openSides(cell) == 0 ? Field.FAR : 0);
                if (cost < least) {
                    least = cost;
                    best = Action.produce(direction, product.id());
                }
            }
        }
        return best;
    }
    /** A unit in the making blocks its cell, so a cell on the gatherers' way counts as this much farther. */
    private static final int LANE_STEPS = 1;
}
