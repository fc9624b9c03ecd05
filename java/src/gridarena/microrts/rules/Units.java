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

    void copyFrom(Units other) {
        everUsed = other.everUsed;
        releasedCount = other.releasedCount;
        System.arraycopy(other.id, 0, id, 0, everUsed);
        System.arraycopy(other.type, 0, type, 0, everUsed);
        System.arraycopy(other.owner, 0, owner, 0, everUsed);
        System.arraycopy(other.cell, 0, cell, 0, everUsed);
        System.arraycopy(other.hp, 0, hp, 0, everUsed);
        System.arraycopy(other.load, 0, load, 0, everUsed);
        System.arraycopy(other.action, 0, action, 0, everUsed);
        System.arraycopy(other.issuedAt, 0, issuedAt, 0, everUsed);
        System.arraycopy(other.dueAt, 0, dueAt, 0, everUsed);
        System.arraycopy(other.traits, 0, traits, 0, everUsed - Board.WALL);
        System.arraycopy(other.released, 0, released, 0, releasedCount);
    }

    int acquire() {
        return releasedCount > 0 ? released[--releasedCount] : everUsed++;
    }

    void release(int unit) {
        released[releasedCount++] = unit;
    }
}
