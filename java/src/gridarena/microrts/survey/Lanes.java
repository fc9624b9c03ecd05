package gridarena.microrts.survey;

import gridarena.microrts.rules.Grid;
import java.util.Arrays;

/**
 * Paths between depots and piles that share no cell, shortest first. With one gatherer on each, none
 * ever waits for another. A function of the terrain, kept until that changes.
 */
public final class Lanes {
    public static final int NONE = -1;
    public static final int MAX = 16;
    /** A lane is at most this much longer than the shortest, or half as long again. */
    private static final int SPREAD = 3;
    /** A pile that is nearer to the enemy counts as this much farther. */
    private static final int HOSTILE_STEPS = 6;
    /** The steps that it is worth to keep the shortest lane clear. A longer one is worth fewer. */
    private static final int BLOCKING_STEPS = 5;
    /** A gatherer spends as long on harvesting and delivering as on walking this many cells there and back. */
    private static final double HANDLING_CELLS = 1.5;

    public int count;
    /** By lane: its cell beside the depot, its cell beside the pile, and how many cells it has. */
    public final int[] dock = new int[MAX];
    public final int[] face = new int[MAX];
    public final int[] length = new int[MAX];
    /** By cell: its lane or NONE, and the directions along that lane. A dock has no homeward one. */
    public final byte[] laneAt;
    public final byte[] outward;
    public final byte[] homeward;

    private final Scene scene;
    private final Terrain terrain;
    private final Grid grid;
    private final Field toPiles;
    private final int[] unused;
    private int version;

    public Lanes(Scene scene, Terrain terrain) {
        this.scene = scene;
        this.terrain = terrain;
        grid = scene.grid;
        laneAt = new byte[grid.size];
        outward = new byte[grid.size];
        homeward = new byte[grid.size];
        toPiles = new Field(grid);
        unused = new int[grid.size];
    }

    /** One lane may cut off another, so it lays them with each direction preferred in turn, and keeps the best. */
    public void update() {
        if (version == terrain.version) {
            return;
        }
        version = terrain.version;
        int best = 0;
        double most = 0;
        for (int preferred = 0; preferred < 4; preferred++) {
            double rate = lay(preferred);
            if (rate > most) {
                most = rate;
                best = preferred;
            }
        }
        lay(best);
    }

    public boolean contains(int cell) {
        return laneAt[cell] != NONE;
    }

    /** How many steps it is worth walking so as not to block this cell for long. */
    public int obstruction(int cell) {
        return contains(cell) ? Math.max(1, BLOCKING_STEPS - (length[laneAt[cell]] - length[0])) : 0;
    }

    /** Lays the shortest lane that is left, again and again. Returns a measure of what they all bring in. */
    private double lay(int preferred) {
        System.arraycopy(terrain.ground, 0, unused, 0, unused.length);
        Arrays.fill(laneAt, (byte) NONE);
        double rate = 0;
        int longest = Field.FAR - 1;
        for (count = 0; count < MAX && terrain.haul < Field.FAR; count++) {
            measurePiles();
            int start = nearestDock(preferred);
            int steps = toPiles.at(start);
            if (steps > longest) {
                break;
            }
            longest = Math.min(longest, steps + Math.max(SPREAD, steps / 2));
            trace(start, preferred);
            rate += 1 / (length[count] - 1 + HANDLING_CELLS);
        }
        return rate;
    }

    private void measurePiles() {
        toPiles.begin(unused);
        for (int i = 0; i < scene.piles.count; i++) {
            int cell = scene.piles.pieces[i].cell;
            boolean hostile = terrain.fromEnemy.beside(cell) < terrain.fromDepots.beside(cell);
            toPiles.addGoal(cell, hostile ? HOSTILE_STEPS : 0);
        }
    }

    private int nearestDock(int preferred) {
        int best = Grid.NOWHERE;
        for (int i = 0; i < scene.own.buildings.count; i++) {
            Piece building = scene.own.buildings.pieces[i];
            for (int rank = 0; rank < 4 && building.type.isStockpile(); rank++) {
                int cell = grid.neighbour(building.cell, scene.direction(preferred + rank & 3));
                if (unused[cell] != Field.BLOCKED && toPiles.at(cell) < toPiles.known(best)) {
                    best = cell;
                }
            }
        }
        return best;
    }

    private void trace(int start, int preferred) {
        dock[count] = start;
        length[count] = 0;
        for (int cell = start; terrain.isOpen(cell); cell = grid.neighbour(cell, outward[cell])) {
            for (int rank = 3; rank >= 0; rank--) {
                int direction = scene.direction(preferred + rank & 3);
                if (toPiles.known(grid.neighbour(cell, direction)) < toPiles.known(cell)) {
                    outward[cell] = (byte) direction;
                }
            }
            homeward[grid.neighbour(cell, outward[cell])] = (byte) (outward[cell] ^ 2);
            laneAt[cell] = (byte) count;
            unused[cell] = Field.BLOCKED;
            face[count] = cell;
            length[count]++;
        }
    }
}
