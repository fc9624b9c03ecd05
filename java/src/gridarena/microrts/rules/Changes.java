package gridarena.microrts.rules;

/** The cells whose contents changed since an observer last looked. A cell may be listed twice. */
public final class Changes {
    private final int[] cells;
    private int count;
    private boolean everything;

    Changes(int capacity) {
        cells = new int[capacity];
    }

    /** Whether the list is incomplete, so that any cell may have changed. */
    public boolean everything() {
        return everything;
    }

    public int count() {
        return count;
    }

    public int cell(int i) {
        return cells[i];
    }

    public void clear() {
        count = 0;
        everything = false;
    }

    void add(int cell) {
        if (count < cells.length) {
            cells[count++] = cell;
        } else {
            everything = true;
        }
    }

    public void addEverything() {
        everything = true;
    }
}
