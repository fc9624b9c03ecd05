package gridarena.microrts.rules;

/** Breadth-first search over cells. One per thread. */
public final class Flood {
    /** In a field of distances: an open cell that the search has not reached, and a blocked one. */
    public static final int UNREACHED = Integer.MAX_VALUE - 1;
    public static final int BLOCKED = Integer.MAX_VALUE;

    /** A field for callers that need not keep theirs. */
    public final int[] scratch;
    private final int[] frontier;
    private final int stride;
    private int[] field;
    private int count;

    public Flood(Grid grid) {
        scratch = new int[grid.size];
        frontier = new int[grid.size];
        stride = grid.stride;
    }

    /** Fills a field with BLOCKED at walls and at units that cannot move, and UNREACHED elsewhere. */
    public static void markObstacles(Board board, int[] field) {
        for (int cell = 0; cell < field.length; cell++) {
            int unit = board.occupant[cell];
            boolean blocks = unit == Board.WALL || unit >= 0 && !board.units.type[unit].canMove();
            field[cell] = blocks ? BLOCKED : UNREACHED;
        }
    }

    /** Begins a search that writes into a field of BLOCKED and UNREACHED cells. */
    public void begin(int[] distances) {
        field = distances;
        count = 0;
    }

    public void addSource(int cell) {
        field[cell] = 0;
        frontier[count++] = cell;
    }

    /** Gives each reachable cell its number of steps from the nearest source. */
    public void spread() {
        for (int next = 0; next < count; next++) {
            int cell = frontier[next];
            int distance = field[cell] + 1;
            reach(cell - stride, distance);
            reach(cell + 1, distance);
            reach(cell + stride, distance);
            reach(cell - 1, distance);
        }
    }

    private void reach(int cell, int distance) {
        if (field[cell] == UNREACHED) {
            field[cell] = distance;
            frontier[count++] = cell;
        }
    }
}
