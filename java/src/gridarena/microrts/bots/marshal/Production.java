package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Force;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Roles;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/** What buildings train: workers for defence first, then soldiers that suit the enemy, then gatherers. */
final class Production {
    /** Below this many gatherers, a worker comes before a soldier. */
    private static final int MIN_GATHERERS = 2;
    /** In peace, so it does until the income is this many times what the barracks can spend. */
    private static final double INCOME_FACTOR = 1.5;
    /** With the smaller army, peace needs so many more steps of warning. */
    private static final int BEHIND_STEPS = 24;
    /** With a gap of so many steps, there is time for gatherers before the first barracks too. */
    private static final int REMOTE_GAP = 48;
    /** Stock beyond this, which the barracks will not catch up with, goes into workers for the army. */
    private static final int IDLE_FUNDS = 6;
    /** It saves for a soldier from so many ticks before a barracks is free. */
    private static final int SAVING_TICKS = 40;
    /** Brawlers for every hundred enemies that shooters can neither stop nor run from. */
    private static final int BRAWLER_PERCENT = 60;
    /** A building rests while the bot's units fill half of the ground within so many steps. */
    private static final int YARD_STEPS = 3;
    /** A side of a building counts as this much farther if a gatherer needs it, or if it is under fire. */
    private static final int LANE_STEPS = 4;
    private static final int EXPOSED_STEPS = 6;

    private final Scene scene;
    private final Roles roles;
    private final Style style;
    private final Terrain terrain;
    private final Economy economy;
    private final Threats threats;

    Production(Scene scene, Style style, Terrain terrain, Economy economy, Threats threats) {
        this.scene = scene;
        this.style = style;
        this.terrain = terrain;
        this.economy = economy;
        this.threats = threats;
        roles = scene.roles;
    }

    /** The order for an idle building, or NONE. {@code project} is what is being saved for, or null. */
    int train(Piece building, UnitType project) {
        if (threats.present == 0 && isCrowded(building)) {
            return Action.NONE;
        }
        UnitType soldier = soldierFrom(building.type);
        if (soldier != null && scene.funds - keptFromSoldiers(project) >= soldier.cost()) {
            return produce(building, soldier, terrain.fromEnemy);
        }
        UnitType worker = roles.worker;
        if (worker != null && building.type.canProduce(worker.id()) && wantsWorker(project)) {
            boolean gathers = scene.own.planned(worker) < economy.room;
            return produce(building, worker, gathers ? terrain.fromPiles : terrain.fromEnemy);
        }
        return Action.NONE;
    }

    private boolean isCrowded(Piece building) {
        int open = 0;
        int filled = 0;
        for (int dy = -YARD_STEPS; dy <= YARD_STEPS; dy++) {
            for (int reach = YARD_STEPS - Math.abs(dy), dx = -reach; dx <= reach; dx++) {
                int cell = scene.cellOrNowhere(building.x + dx, building.y + dy);
                if (terrain.isOpen(cell)) {
                    open++;
                    filled += scene.pieceAt[cell] != null && scene.pieceAt[cell].owner == scene.player ? 1 : 0;
                }
            }
        }
        return filled > MIN_GATHERERS && 2 * filled >= open;
    }

    private int keptFromSoldiers(UnitType project) {
        if (project != null && project == roles.depot && !threats.isPressed()) {
            return project.cost();
        }
        return isShortOfGatherers() ? roles.worker.cost() : 0;
    }

    private boolean wantsWorker(UnitType project) {
        Force own = scene.own;
        int spare = scene.funds - roles.worker.cost();
        if (spare < 0) {
            return false;
        }
        if (spare < savedForSoldier() && own.planned(roles.worker) > 1 && !(isAtPeace() && isShortOfGatherers())) {
            return false;
        }
        boolean nothingBetter = own.planned(roles.barracks) == 0 && project == null;
        if (nothingBetter || own.planned(roles.worker) == 0 || isShortOfGatherers() || isShortOfMilitia()) {
            return true;
        }
        if (project == null && spare >= IDLE_FUNDS && terrain.gap < Field.FAR
                && economy.income > own.planned(roles.barracks) * economy.barracksSpending()) {
            return true;
        }
        int builders = own.planned(roles.barracks) - own.made(roles.barracks);
        return own.planned(roles.worker) < economy.wanted + builders && (project == null || spare >= project.cost());
    }

    /** The cost of a soldier if a barracks is idle or soon will be, so that workers do not starve it. */
    private int savedForSoldier() {
        for (int i = 0; i < scene.all.count; i++) {
            Piece piece = scene.all.pieces[i];
            UnitType product = piece.is(Action.PRODUCE) ? scene.table.get(Action.product(piece.action)) : piece.type;
            boolean trains = piece.type == roles.barracks || product == roles.barracks;
            if (trains && piece.owner == scene.player && piece.ticksLeft < SAVING_TICKS) {
                return bestSoldier().cost();
            }
        }
        return 0;
    }

    private boolean isShortOfGatherers() {
        int workers = scene.own.planned(roles.worker);
        if (roles.worker == null || workers >= economy.wanted) {
            return false;
        }
        int barracks = Math.max(terrain.gap >= REMOTE_GAP ? 1 : 0, scene.own.planned(roles.barracks));
        return workers < MIN_GATHERERS
                || isAtPeace() && economy.income < INCOME_FACTOR * barracks * economy.barracksSpending();
    }

    private boolean isAtPeace() {
        return threats.looming == 0 && economy.isRepaidWithin(threats.warning - (threats.lead < 0 ? BEHIND_STEPS : 0));
    }

    /** It keeps one more than what looms. Close to the enemy, that includes workers yet to be made or seen. */
    private boolean isShortOfMilitia() {
        if (terrain.isClose() && scene.own.armyCost() == 0) {
            return true;
        }
        int coming = scene.own.planned(roles.worker) - scene.own.made(roles.worker);
        // Against soldiers, the stock is better spent in a barracks.
        int looming = scene.own.planned(roles.barracks) > 0 ? threats.loomingWorkers : threats.looming;
        return looming > 0 && threats.militia + coming + threats.garrison <= looming;
    }

    /** Null if the building makes no soldier. */
    private UnitType soldierFrom(UnitType building) {
        if (building == roles.barracks) {
            return bestSoldier();
        }
        for (int product : building.produces()) {
            if (Roles.isMobileSoldier(scene.table.get(product))) {
                return scene.table.get(product);
            }
        }
        return null;
    }

    /** Shooters, with brawlers against those that catch shooters, and runners against unguarded shooters. */
    private UnitType bestSoldier() {
        if (roles.shooter == null || roles.brawler == null) {
            return roles.shooter == null ? roles.brawler : roles.shooter;
        }
        if (terrain.isCutOff()) {
            return roles.shooter;
        }
        int chargers = 0;
        int unguarded = 0;
        for (int id = 0; id < scene.table.size(); id++) {
            UnitType type = scene.table.get(id);
            int count = Roles.isMobileSoldier(type) ? scene.enemy.planned(type) : 0;
            if (type.attackRange() > 1) {
                unguarded += count;
            } else if (roles.shooterStops(type)) {
                unguarded -= count;
            } else if (type.moveTime() < roles.shooter.moveTime()) {
                chargers += count;
            }
        }
        if (100 * scene.own.planned(roles.brawler) < BRAWLER_PERCENT * chargers) {
            return roles.brawler;
        }
        return 100 * scene.own.planned(roles.runner) < style.runnerPercent * unguarded ? roles.runner : roles.shooter;
    }

    /** Puts the unit out on the free side that is nearest to its goal. */
    private int produce(Piece building, UnitType product, Field goal) {
        int best = Action.NONE;
        int least = Integer.MAX_VALUE;
        for (int rank = 0; rank < 4; rank++) {
            int direction = scene.direction(rank);
            int cell = scene.grid.neighbour(building.cell, direction);
            if (!scene.taken[cell]) {
                boolean meetsIntruders = product.canHarvest() && goal == terrain.fromEnemy;
                int steps = Math.min(goal.at(cell), meetsIntruders ? toThreat(cell) : Field.FAR);
                int cost = steps + (economy.isWorked(cell) ? LANE_STEPS : 0)
                        + (isExposed(cell) ? EXPOSED_STEPS : 0) + (terrain.openSides(cell) == 0 ? Field.FAR : 0);
                if (cost < least) {
                    least = cost;
                    best = Action.produce(direction, product.id());
                }
            }
        }
        return best;
    }

    private int toThreat(int cell) {
        int least = Field.FAR;
        for (int i = 0; i < threats.intruders.count; i++) {
            least = Math.min(least, scene.grid.manhattan(cell, threats.intruders.pieces[i].cell));
        }
        return least;
    }

    private boolean isExposed(int cell) {
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            Piece enemy = scene.enemy.mobile.pieces[i];
            if (enemy.type.attackRange() > 1 && scene.grid.within(cell, enemy.cell, enemy.type.attackRange())) {
                return true;
            }
        }
        return false;
    }
}
