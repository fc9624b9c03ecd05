package gridarena.microrts.rules;

/** One player's list of (unit, action) pairs for one tick. Reused from tick to tick. */
public final class Orders {
    public final int[] unit;
    public final int[] action;
    public int count;

    public Orders(int capacity) {
        unit = new int[capacity];
        action = new int[capacity];
    }

    public void clear() {
        count = 0;
    }

    public void add(int actor, int what) {
        unit[count] = actor;
        action[count++] = what;
    }

    /** Writes each order as the x and y of its unit, then its action as {@link Action#save} does. */
    public void save(Board board, Tape out) {
        for (int i = 0; i < count; i++) {
            int cell = board.units.cell[unit[i]];
            out.put(board.grid.x(cell)).put(board.grid.y(cell));
            Action.save(action[i], board.grid, out);
        }
    }

    /** Each order must name a unit. */
    public static Orders load(Board board, int[] saved) {
        Orders orders = new Orders(saved.length / 5);
        for (Tape in = new Tape(saved); in.hasNext(); ) {
            orders.add(board.occupant[board.grid.cell(in.next(), in.next())], Action.load(board, in));
        }
        return orders;
    }

    /** The first action listed for a unit, or NONE. */
    public int firstFor(int actor) {
        for (int i = 0; i < count; i++) {
            if (unit[i] == actor) {
                return action[i];
            }
        }
        return Action.NONE;
    }
}
