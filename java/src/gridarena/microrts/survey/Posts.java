package gridarena.microrts.survey;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;
import java.util.Arrays;

/** The places for gatherers on the {@link Lanes}, best first, and the worker who is nearest to each. */
public class Posts {
    /** A new gatherer must have this much left to gather. */
    private static final int RESOURCES_PER_GATHERER = 8;
    private static final int LANES_PER_DEPOT = 4;
    /** Lanes of so many cells have room for two gatherers each. */
    private static final int SHARED_CELLS = 16;

    public final Lanes lanes;
    /** How many gatherers there is room for, and how many are worth training. */
    public int room;
    public int wanted;
    /** What is left in the piles that are the player's to take. */
    public int reserves;
    /** What the gatherers bring in during a tick. */
    public double income;
    public int depots;
    public int lanesInUse;

    protected final Scene scene;
    protected final Terrain terrain;
    /** By post. The first posts are the lanes in use, and any others go round those again. */
    private final Piece[] gathererOf = new Piece[Lanes.MAX];

    public Posts(Scene scene, Terrain terrain) {
        this.scene = scene;
        this.terrain = terrain;
        lanes = new Lanes(scene, terrain);
    }

    public void count() {
        lanes.update();
        long left = 0;
        for (int i = 0; i < scene.piles.count; i++) {
            left += terrain.isOurs[i] ? scene.piles.pieces[i].load : 0;
        }
        reserves = (int) Math.min(Field.FAR, left);
        depots = 0;
        for (int i = 0; i < scene.own.buildings.count; i++) {
            depots += scene.own.buildings.pieces[i].type.isStockpile() ? 1 : 0;
        }
        lanesInUse = Math.min(lanes.count, LANES_PER_DEPOT * depots);
        int sharing = isRepaidWithin(terrain.gap) ? lanesInUse * lanes.length[0] / SHARED_CELLS : 0;
        room = Math.min(Lanes.MAX, lanesInUse + sharing);
        wanted = Math.min(room, (reserves + RESOURCES_PER_GATHERER - 1) / RESOURCES_PER_GATHERER);
    }

    /** Whether a new gatherer brings its first load before an enemy has walked so many steps. */
    public boolean isRepaidWithin(int steps) {
        return 2 * terrain.haul <= steps;
    }

    protected double incomeOf(UnitType worker, int lane) {
        double trip = worker.harvestTime() + (2.0 * lanes.length[lane] - 1) * worker.moveTime();
        return worker.harvestAmount() / Math.max(1, trip);
    }

    /** Staffs up to so many posts: each with a worker that is on its lane, or else with the nearest free one. */
    public void assign(int count) {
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

    public boolean isWorked(int cell) {
        return lanes.contains(cell) && lanes.laneAt[cell] < lanesInUse && gathererOf[lanes.laneAt[cell]] != null;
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
        worker.post = post;
        worker.lane = post % lanesInUse;
        income += incomeOf(worker.type, worker.lane);
    }
}
