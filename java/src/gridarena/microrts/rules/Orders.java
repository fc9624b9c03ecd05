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
