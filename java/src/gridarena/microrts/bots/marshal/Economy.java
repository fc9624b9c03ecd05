package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/** Puts a worker on each of the best {@link Lanes}, and walks it up and down. */
final class Economy {
    /** A new gatherer must have this much left to gather. */
    private static final int RESOURCES_PER_GATHERER = 8;
    private static final int MAX_PER_DEPOT = 4;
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

    private final Scene scene;
    private final Terrain terrain;
    private final Threats threats;
    private final Walker walker;
    private final Piece[] gathererOf = new Piece[Lanes.MAX];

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
        room = Math.min(lanes.count, MAX_PER_DEPOT * depots);
        wanted = Math.min(room, (reserves + RESOURCES_PER_GATHERER - 1) / RESOURCES_PER_GATHERER);
        int gatherers = room;
        if (threats.isPressed()) {
            gatherers = enoughFor(scene.funds >= RICH_FUNDS ? RICH_PERCENT : PRESSED_PERCENT, depots);
        }
        if (threats.present > threats.garrison) {
            int uncalled = threats.militia - (threats.present - threats.garrison);
            gatherers = Math.min(gatherers, Math.max(depots, uncalled));
        }
        assign(gatherers);
    }

    /** The fewest gatherers whose income covers a share of what the buildings spend when they never rest. */
    private int enoughFor(int percent, int depots) {
        Roles roles = scene.roles;
        if (roles.worker == null) {
            return 0;
        }
        UnitType soldier = roles.shooter != null ? roles.shooter : roles.brawler;
        double spending = depots * spendingRate(roles.worker)
                + scene.own.planned(roles.barracks) * spendingRate(soldier);
        int count = 0;
        for (double income = 0; count < room && 100 * income < percent * spending; count++) {
            double trip = roles.worker.harvestTime() + (2.0 * lanes.length[count] - 1) * roles.worker.moveTime();
            income += roles.worker.harvestAmount() / Math.max(1, trip);
        }
        return count;
    }

    private static double spendingRate(UnitType product) {
        return product == null ? 0 : (double) Roles.price(product) / Math.max(1, product.produceTime());
    }

    /** Staffs up to so many lanes: each with a worker that is on it, or else with the nearest free one. */
    private void assign(int count) {
        Arrays.fill(gathererOf, null);
        Group mobile = scene.own.mobile;
        int staffed = 0;
        for (int i = 0; i < mobile.count; i++) {
            Piece piece = mobile.pieces[i];
            int lane = lanes.laneAt[scene.nextCell(piece)];
            if (isAvailable(piece) && lane != Lanes.NONE && lane < count && gathererOf[lane] == null) {
                employ(piece, lane);
                staffed++;
            }
        }
        for (int lane = 0; lane < count && staffed < count; lane++) {
            Piece nearest = gathererOf[lane] == null ? nearestWorker(lane) : null;
            if (nearest != null) {
                employ(nearest, lane);
                staffed++;
            }
        }
    }

    boolean isWorked(int cell) {
        return lanes.contains(cell) && gathererOf[lanes.laneAt[cell]] != null;
    }

    /** The next action of a worker, or NONE if the economy has nothing for it to do. */
    int work(Piece worker) {
        boolean loaded = worker.load > 0;
        if (!worker.gathers()) {
            boolean delivers = loaded && !threats.isPressed() && terrain.fromDepots.at(worker.cell) < Field.FAR;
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

    private void employ(Piece worker, int lane) {
        gathererOf[lane] = worker;
        worker.lane = lane;
    }
}
