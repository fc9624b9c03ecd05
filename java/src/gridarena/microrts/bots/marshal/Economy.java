package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Posts;
import gridarena.microrts.survey.Roles;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/** Decides how many workers gather, and walks them up and down their lanes. */
final class Economy extends Posts {
    /** When workers must help to defend, gatherers cover this share of what can be spent; less if it is rich. */
    private static final int PRESSED_PERCENT = 110;
    private static final int RICH_PERCENT = 70;
    private static final int RICH_FUNDS = 8;

    private final Threats threats;
    private final Walker walker;

    Economy(Scene scene, Terrain terrain, Threats threats, Walker walker) {
        super(scene, terrain);
        this.threats = threats;
        this.walker = walker;
    }

    void plan() {
        count();
        int gatherers = room;
        if (threats.isPressed()) {
            gatherers = enoughFor(scene.funds >= RICH_FUNDS ? RICH_PERCENT : PRESSED_PERCENT);
        }
        if (threats.present > threats.garrison) {
            int uncalled = threats.militia - (threats.present - threats.garrison);
            gatherers = Math.min(gatherers, Math.max(depots, uncalled));
        }
        assign(isWon() ? 0 : gatherers);
    }

    /** With only buildings left to knock down, gatherers would just stand in the army's way. */
    private boolean isWon() {
        return !scene.foggy && scene.enemy.mobile.count == 0 && scene.enemyFunds <= 0 && scene.own.armyCost() > 0
                && terrain.gap < Field.FAR;
    }

    /** What a barracks that never rests spends in a tick. */
    double barracksSpending() {
        return spendingRate(scene.roles.shooter != null ? scene.roles.shooter : scene.roles.brawler);
    }

    /** The fewest gatherers whose income covers a share of what the buildings spend when they never rest. */
    private int enoughFor(int percent) {
        Roles roles = scene.roles;
        if (roles.worker == null) {
            return 0;
        }
        double spending = depots * spendingRate(roles.worker) + scene.own.planned(roles.barracks) * barracksSpending();
        int count = 0;
        for (double sum = 0; count < room && 100 * sum < percent * spending; count++) {
            sum += incomeOf(roles.worker, count % lanesInUse);
        }
        return count;
    }

    private static double spendingRate(UnitType product) {
        return product == null ? 0 : (double) Roles.price(product) / Math.max(1, product.produceTime());
    }

    /** The next action of a worker, or NONE if the economy has nothing for it to do. */
    int work(Piece worker) {
        boolean loaded = worker.load > 0;
        if (!worker.gathers()) {
            boolean delivers = loaded && !threats.isPressed() && !isWon()
                    && terrain.fromDepots.at(worker.cell) < Field.FAR;
            return delivers ? deliver(worker) : Action.NONE;
        }
        boolean onLane = lanes.laneAt[worker.cell] == worker.lane;
        int action = loaded || onLane || !isWorked(worker.cell) ? handle(worker) : Action.NONE;
        if (action != Action.NONE) {
            return action;
        }
        int direction = loaded ? lanes.homeward[worker.cell] : lanes.outward[worker.cell];
        if (onLane && !scene.taken[scene.grid.neighbour(worker.cell, direction)]) {
            return Action.toward(Action.MOVE, direction);
        }
        return loaded ? deliver(worker) : walker.walk(worker, lanes.face[worker.lane]);
    }

    /** Takes a load to the nearest depot. NONE if there is no route. */
    private int deliver(Piece worker) {
        int action = handle(worker);
        if (action != Action.NONE) {
            return action;
        }
        Field route = walker.newRoute();
        for (int i = 0; i < scene.own.buildings.count; i++) {
            if (scene.own.buildings.pieces[i].type.isStockpile()) {
                route.addGoal(scene.own.buildings.pieces[i].cell, 0);
            }
        }
        return walker.follow(route, worker);
    }

    /** A harvest or a delivery from where the worker stands, or NONE. */
    private int handle(Piece worker) {
        boolean loaded = worker.load > 0;
        for (int rank = 0; rank < 4; rank++) {
            int direction = scene.direction(rank);
            Piece other = scene.pieceAt[scene.grid.neighbour(worker.cell, direction)];
            if (other != null && other.unit != Units.NONE
                    && (loaded ? other.type.isStockpile() && other.owner == worker.owner : other.type.isResource())) {
                return Action.toward(loaded ? Action.RETURN : Action.HARVEST, direction);
            }
        }
        return Action.NONE;
    }
}
