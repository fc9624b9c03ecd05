package gridarena.microrts.rules;

import java.util.Arrays;

/** A sequence of integers, written or read front to back: how state crosses to and from Python. */
public final class Tape {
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

    public int next() {
        return values[position++];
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
