package gridarena.microrts.rules;

/** A unit's action packed into an int: three bits of kind, two of direction, then an argument. */
public final class Action {
    public static final int WAIT = 0;
    public static final int MOVE = 1;
    public static final int HARVEST = 2;
    public static final int RETURN = 3;
    public static final int PRODUCE = 4;
    public static final int ATTACK = 5;
    /** The action of an idle unit. It is its own kind. */
    public static final int NONE = 7;

    private static final int LONGEST_WAIT = 1 << 25;

    private Action() {}

    public static int waitFor(int ticks) {
        return ticks << 5;
    }

    /** The original's waits can have any length, and ours must fit into the argument. */
    public static int clampWait(int ticks) {
        return Math.max(-1, Math.min(ticks, LONGEST_WAIT));
    }

    /** A move, harvest or return. */
    public static int toward(int kind, int direction) {
        return kind | direction << 3;
    }

    public static int produce(int direction, int typeId) {
        return PRODUCE | direction << 3 | typeId << 5;
    }

    public static int attack(int cell) {
        return ATTACK | cell << 5;
    }

    public static int kind(int action) {
        return action & 7;
    }

    public static int direction(int action) {
        return action >> 3 & 3;
    }

    public static int ticks(int action) {
        return action >> 5;
    }

    public static int product(int action) {
        return action >> 5;
    }

    public static int target(int action) {
        return action >> 5;
    }

    public static boolean hasDirection(int action) {
        return kind(action) >= MOVE && kind(action) <= PRODUCE;
    }

    public static boolean claimsCell(int action) {
        return kind(action) == MOVE || kind(action) == PRODUCE;
    }

    /**
     * Writes the kind and two arguments: ticks for a wait, x and y for an attack, direction and
     * type for a produce, otherwise the direction. An idle unit's kind is -1.
     */
    public static void save(int action, Grid grid, Tape out) {
        switch (kind(action)) {
            case NONE -> out.put(-1).put(0).put(0);
            case WAIT -> out.put(WAIT).put(ticks(action)).put(0);
            case ATTACK -> out.put(ATTACK).put(grid.x(target(action))).put(grid.y(target(action)));
            default -> out.put(kind(action)).put(direction(action)).put(product(action));
        }
    }

    public static int load(Board board, Tape in) {
        int kind = in.next();
        int first = kind >= MOVE && kind <= PRODUCE ? in.next(0, 3) : in.next();
        int second = kind == PRODUCE ? in.next(0, board.table.size() - 1) : in.next();
        return switch (kind) {
            case WAIT -> waitFor(first);
            case MOVE, HARVEST, RETURN -> toward(kind, first);
            case PRODUCE -> produce(first, second);
            case ATTACK -> attack(board.cellOrNowhere(first, second));
            default -> NONE;
        };
    }
}
