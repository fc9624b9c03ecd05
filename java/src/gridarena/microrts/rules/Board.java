package gridarena.microrts.rules;

/**
 * A position as someone sees it: the whole game, or one player's view under fog.
 *
 * <p>For each unit in {@code list}, {@code occupant[units.cell[unit]] == unit}. Only {@link Game}
 * and {@link Fog} write to a board.
 */
public final class Board {
    public static final int EMPTY = -1;
    public static final int WALL = -2;

    public final Grid grid;
    public final UnitTable table;
    /** By cell: a unit, EMPTY or WALL. Everything outside the map is WALL. */
    public final int[] occupant;
    /** By cell: whether a move or a produce under way ends there. */
    public final boolean[] claimed;
    /** The units on the board, oldest first. */
    public final int[] list;
    /** By player: its units on the board, oldest first, and how many they are. */
    public final int[][] owned;
    public final int[] ownedCount = new int[2];
    public final int[] stock = new int[2];
    /** By player: the cost of all production under way, which the stock still includes. */
    public final int[] committed = new int[2];
    public Units units;
    /** Of the whole game, even in a view: players see all their own units. */
    public IdleUnits idle;
    public int count;
    public int width;
    public int height;
    public int time;
    /** The cells that the viewer sees, or null if this is the whole game. */
    public CellSet seen;
    /** Null in a view. */
    Schedule schedule;

    Board(Setup setup) {
        grid = setup.grid();
        table = setup.table();
        occupant = new int[grid.size];
        claimed = new boolean[grid.size];
        list = new int[setup.maxUnits()];
        owned = new int[2][setup.maxUnits()];
    }

    public boolean contains(int x, int y) {
        return x >= 0 && y >= 0 && x < width && y < height;
    }

    /** The cell that an action other than a wait acts on. */
    int aim(int unit, int action) {
        return Action.kind(action) == Action.ATTACK ? Action.target(action) : destination(unit, action);
    }

    public int cellOrNowhere(int x, int y) {
        return contains(x, y) ? grid.cell(x, y) : Grid.NOWHERE;
    }

    public boolean isOpen(int cell) {
        return occupant[cell] == EMPTY;
    }

    public boolean isFree(int cell) {
        return occupant[cell] == EMPTY && !claimed[cell];
    }

    /** Whether the unit that had this index and ID is still on the board. */
    public boolean has(int unit, int id) {
        return unit != Units.NONE && units.id[unit] == id && occupant[units.cell[unit]] == unit;
    }

    /** The unit with this ID, or NONE. */
    public int withId(int id) {
        for (int i = 0; i < count; i++) {
            if (units.id[list[i]] == id) {
                return list[i];
            }
        }
        return Units.NONE;
    }

    /** The neighbour cell that an action with a direction points at. */
    public int destination(int unit, int action) {
        return grid.neighbour(units.cell[unit], Action.direction(action));
    }

    /** Where a unit will stand when its current action ends. */
    public int nextCell(int unit) {
        int action = units.action[unit];
        return Action.kind(action) == Action.MOVE ? destination(unit, action) : units.cell[unit];
    }

    public int ticksLeft(int unit) {
        return units.isIdle(unit) ? 0 : Math.max(0, units.dueAt[unit] - time);
    }

    /** Only for the whole game: how many units are busy. */
    public int busyCount() {
        return schedule.length;
    }

    /** Only for the whole game: the busy unit at a place in the order of issue. */
    public int busy(int place) {
        return schedule.queue[place];
    }

    void clearLists() {
        count = ownedCount[0] = ownedCount[1] = 0;
    }

    /** Lists a unit as the youngest. */
    void append(int unit) {
        list[count++] = unit;
        int owner = units.owner[unit];
        if (owner != Units.NEUTRAL) {
            owned[owner][ownedCount[owner]++] = unit;
        }
    }

    /** Takes or gives up the cell and the stock that the unit's current action claims. */
    void setClaim(int unit, boolean held) {
        int action = units.action[unit];
        if (Action.claimsCell(action)) {
            claimed[destination(unit, action)] = held;
            committed[units.owner[unit]] += held ? table.cost(action) : -table.cost(action);
        }
    }
}
