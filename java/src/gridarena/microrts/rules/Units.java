package gridarena.microrts.rules;

/**
 * The units of one game as parallel arrays. A unit is an index into them, which it keeps for life;
 * a later unit may get the same index, but never the same ID. No rule depends on the indices.
 */
public final class Units {
    public static final int NONE = -1;
    public static final int NEUTRAL = -1;

    public final int[] id;
    public final UnitType[] type;
    public final int[] owner;
    public final int[] cell;
    public final int[] hp;
    public final int[] load;
    /** The action under way, or {@link Action#NONE}. */
    public final int[] action;
    /** The tick on which the action was issued, and the one on which it takes effect. */
    public final int[] issuedAt;
    public final int[] dueAt;

    /** By occupant, from {@link Board#WALL} up: what it is to a neighbour. See {@link Legal}. */
    final int[] traits;

    private final int[] released;
    private int releasedCount;
    private int everUsed;

    Units(int capacity) {
        id = new int[capacity];
        type = new UnitType[capacity];
        owner = new int[capacity];
        cell = new int[capacity];
        hp = new int[capacity];
        load = new int[capacity];
        action = new int[capacity];
        issuedAt = new int[capacity];
        dueAt = new int[capacity];
        traits = new int[capacity - Board.WALL];
        traits[Board.EMPTY - Board.WALL] = 1 << Legal.OPEN;
        released = new int[capacity];
    }

    public boolean isIdle(int unit) {
        return action[unit] == Action.NONE;
    }

    void clear() {
        releasedCount = 0;
        everUsed = 0;
    }

    int acquire() {
        return releasedCount > 0 ? released[--releasedCount] : everUsed++;
    }

    void release(int unit) {
        released[releasedCount++] = unit;
    }
}
