package gridarena.microrts.rules;

import java.util.Arrays;
import java.util.function.Consumer;

/** A sequence of integers, written or read front to back: how state crosses to and from Python. */
public final class Tape {
    /** What is being read describes no possible state. */
    public static final class Impossible extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private int[] values;
    private int position;

    public Tape() {
        this(new int[256]);
    }

    public Tape(int[] values) {
        this.values = values;
    }

    public Tape put(int value) {
        if (position == values.length) {
            values = Arrays.copyOf(values, 2 * position);
        }
        values[position++] = value;
        return this;
    }

    public Tape put(boolean value) {
        return put(value ? 1 : 0);
    }

    public void putLong(long value) {
        put((int) (value >>> 32)).put((int) value);
    }

    /** Writes the length first, so that a reader can take the numbers without knowing them. */
    public void putBlock(int[] block) {
        put(block.length);
        for (int value : block) {
            put(value);
        }
    }

    public int[] nextBlock() {
        int length = nextCount();
        require(length <= values.length - position);
        position += length;
        return Arrays.copyOfRange(values, position - length, position);
    }

    /** What a writer puts on a new tape. */
    public static int[] of(Consumer<Tape> writer) {
        Tape out = new Tape();
        writer.accept(out);
        return out.toArray();
    }

    public int next() {
        require(hasNext());
        return values[position++];
    }

    public int next(int least, int most) {
        int value = next();
        require(least <= value && value <= most);
        return value;
    }

    public int nextCount() {
        return next(0, Integer.MAX_VALUE);
    }

    /** From the x and y of a cell of the map. */
    public int nextCell(Board board) {
        return board.grid.cell(next(0, board.width - 1), next(0, board.height - 1));
    }

    /** From the ID of one of the owner's units on the board. */
    public int nextUnit(Board board, int owner) {
        int unit = board.withId(next());
        require(unit != Units.NONE && board.units.owner[unit] == owner);
        return unit;
    }

    public static void require(boolean possible) {
        if (!possible) {
            throw new Impossible();
        }
    }

    public boolean nextFlag() {
        return next() != 0;
    }

    public long nextLong() {
        return (long) next() << 32 | Integer.toUnsignedLong(next());
    }

    public boolean hasNext() {
        return position < values.length;
    }

    /** Everything written so far. */
    public int[] toArray() {
        return Arrays.copyOf(values, position);
    }
}
