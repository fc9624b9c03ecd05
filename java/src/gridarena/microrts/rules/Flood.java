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
    private int next;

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
        count = next = 0;
    }

    public void addSource(int cell) {
        field[cell] = 0;
        frontier[count++] = cell;
    }

    /** Gives each reachable cell its number of steps from the nearest source. */
    public void spread() {
        while (next < count) {
            expand();
        }
    }

    /** Goes on only until a cell's distance is known, and returns that. */
    public int spreadTo(int cell) {
        while (field[cell] == UNREACHED && next < count) {
            expand();
        }
        return field[cell];
    }

    private void expand() {
        int cell = frontier[next++];
        int distance = field[cell] + 1;
        int end = reach(cell - stride, distance, count);
        end = reach(cell + 1, distance, end);
        end = reach(cell + stride, distance, end);
        count = reach(cell - 1, distance, end);
    }

    /** Returns the frontier's new end. No branch: which neighbours are new is too random to predict. */
    private int reach(int cell, int distance, int end) {
        int before = field[cell];
        int isNew = (before ^ UNREACHED) - 1 >> 31;
        field[cell] = before + (distance - before & isNew);
        frontier[end] = cell;
        return end - isNew;
    }
}
