package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/** Puts workers on the best {@link Lanes}, and walks them up and down. */
final class Economy {
    /** A new gatherer must have this much left to gather. */
    private static final int RESOURCES_PER_GATHERER = 8;
    private static final int LANES_PER_DEPOT = 4;
    /** Lanes of so many cells have room for two gatherers each. */
    private static final int SHARED_CELLS = 16;
    /** When workers must help to defend, gatherers cover this share of what can be spent; less if it is rich. */
    private static final int PRESSED_PERCENT = 110;
    private static final int RICH_PERCENT = 70;
    private static final int RICH_FUNDS = 8;

    final Lanes lanes;
    /** How many gatherers there is room for, and how many are worth training. */
    int room;
    int wanted;
    /** What is left in the piles that are the bot's to take. */
    int reserves;
    /** What the gatherers bring in during a tick. */
    double income;

    private final Scene scene;
    private final Terrain terrain;
    private final Threats threats;
    private final Walker walker;
    /** By post. The first posts are the lanes in use, and any others go round those again. */
    private final Piece[] gathererOf = new Piece[Lanes.MAX];
    private int lanesInUse;

    Economy(Scene scene, Terrain terrain, Threats threats, Walker walker) {
        this.scene = scene;
        this.terrain = terrain;
        this.threats = threats;
        this.walker = walker;
        lanes = new Lanes(scene, terrain);
    }

    void plan() {
        lanes.update();
        long left = 0;
        for (int i = 0; i < scene.piles.count; i++) {
            left += terrain.isOurs[i] ? scene.piles.pieces[i].load : 0;
        }
        reserves = (int) Math.min(Field.FAR, left);
        int depots = 0;
        for (int i = 0; i < scene.own.buildings.count; i++) {
            depots += scene.own.buildings.pieces[i].type.isStockpile() ? 1 : 0;
        }
        lanesInUse = Math.min(lanes.count, LANES_PER_DEPOT * depots);
        int sharing = isRepaidWithin(terrain.gap) ? lanesInUse * lanes.length[0] / SHARED_CELLS : 0;
        room = Math.min(Lanes.MAX, lanesInUse + sharing);
        wanted = Math.min(room, (reserves + RESOURCES_PER_GATHERER - 1) / RESOURCES_PER_GATHERER);
        int gatherers = room;
        if (threats.isPressed()) {
            gatherers = enoughFor(scene.funds >= RICH_FUNDS ? RICH_PERCENT : PRESSED_PERCENT, depots);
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

    /** Whether a new gatherer brings its first load before an enemy has walked so many steps. */
    boolean isRepaidWithin(int steps) {
        return 2 * terrain.haul <= steps;
    }

    /** What a barracks that never rests spends in a tick. */
    double barracksSpending() {
        return spendingRate(scene.roles.shooter != null ? scene.roles.shooter : scene.roles.brawler);
    }

    /** The fewest gatherers whose income covers a share of what the buildings spend when they never rest. */
    private int enoughFor(int percent, int depots) {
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

    private double incomeOf(UnitType worker, int lane) {
        double trip = worker.harvestTime() + (2.0 * lanes.length[lane] - 1) * worker.moveTime();
        return worker.harvestAmount() / Math.max(1, trip);
    }

    private static double spendingRate(UnitType product) {
        return product == null ? 0 : (double) Roles.price(product) / Math.max(1, product.produceTime());
    }

    /** Staffs up to so many posts: each with a worker that is on its lane, or else with the nearest free one. */
    private void assign(int count) {
        Arrays.fill(gathererOf, null);
        income = 0;
        Group mobile = scene.own.mobile;
        int staffed = 0;
        for (int i = 0; i < mobile.count; i++) {
            Piece piece = mobile.pieces[i];
            int lane = lanes.laneAt[scene.nextCell(piece)];
            if (isAvailable(piece) && lane != Lanes.NONE && lane < Math.min(count, lanesInUse)
                    && gathererOf[lane] == null) {
                employ(piece, lane);
                staffed++;
            }
        }
        for (int post = 0; post < count && staffed < count; post++) {
            Piece nearest = gathererOf[post] == null ? nearestWorker(post % lanesInUse) : null;
            if (nearest != null) {
                employ(nearest, post);
                staffed++;
            }
        }
    }

    boolean isWorked(int cell) {
        return lanes.contains(cell) && lanes.laneAt[cell] < lanesInUse && gathererOf[lanes.laneAt[cell]] != null;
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

    private Piece nearestWorker(int lane) {
        Piece nearest = null;
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < scene.own.mobile.count; i++) {
            Piece piece = scene.own.mobile.pieces[i];
            int cell = scene.nextCell(piece);
            if (isAvailable(piece) && terrain.region[cell] == terrain.region[lanes.dock[lane]]) {
                int steps = Math.max(scene.grid.manhattan(cell, lanes.face[lane]), terrain.fromPiles.at(cell) - 1);
                if (steps < least) {
                    least = steps;
                    nearest = piece;
                }
            }
        }
        return nearest;
    }

    private static boolean isAvailable(Piece piece) {
        return piece.type.canHarvest() && !piece.gathers() && !piece.is(Action.PRODUCE);
    }

    private void employ(Piece worker, int post) {
        gathererOf[post] = worker;
        worker.lane = post % lanesInUse;
        income += incomeOf(worker.type, worker.lane);
    }
}
