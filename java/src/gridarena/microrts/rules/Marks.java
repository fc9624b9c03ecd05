package gridarena.microrts.rules;

import java.util.Arrays;

/** A scratch set of small integers that empties in constant time. */
public final class Marks {
    private final int[] stamps;
    private int current = 1;

    public Marks(int size) {
        stamps = new int[size];
    }

    public void clear() {
        if (++current == Integer.MAX_VALUE) {
            Arrays.fill(stamps, 0);
            current = 1;
        }
    }

    public void add(int value) {
        stamps[value] = current;
    }

    public boolean contains(int value) {
        return stamps[value] == current;
    }
}
