package gridarena.microrts.env;

import java.nio.ByteBuffer;

/**
 * A NumPy array with a row of components for each cell or unit of a side, used where it lies. Only
 * the actors' rows are touched. It is valid for one call, in which threads may work on different rows.
 */
final class ActionArray {
    private final int[] choices;
    private ByteBuffer memory;
    private int start;
    private int valueBytes;
    /** Undoes the sign extension of an unsigned value. */
    private long valueBits;

    ActionArray(Encoding encoding) {
        choices = encoding.choices();
    }

    /** {@code type} is the size of a value in bytes, negated if it is signed. */
    void moveTo(ByteBuffer window, int offset, int type) {
        memory = window;
        start = offset;
        valueBytes = Math.abs(type);
        valueBits = type < 0 ? -1 : -1L >>> Long.SIZE - Byte.SIZE * valueBytes;
    }

    /** Copies the actors' rows into the list, and tells whether every value is in range. */
    boolean gather(ActorList list) {
        // The sign bit gathers every value that is negative or too large.
        long faults = 0;
        for (int actor = 0, place = 0; actor < list.count; actor++) {
            int first = list.rows[actor] * choices.length;
            for (int component = 0; component < choices.length; component++) {
                long value = get(first + component) & valueBits;
                faults |= value | choices[component] - 1 - value;
                list.answers[place++] = (short) value;
            }
        }
        return faults >= 0;
    }

    /** Zeroes the rows that the last sample wrote, and notes those that the next one will. */
    void reuse(ActorList list) {
        for (int actor = 0; actor < list.sampledCount; actor++) {
            for (int component = 0; component < choices.length; component++) {
                set(list.sampledRows[actor], component, 0);
            }
        }
        System.arraycopy(list.rows, 0, list.sampledRows, 0, list.count);
        list.sampledCount = list.count;
    }

    /** Only for an array of int32. */
    void set(int row, int component, int value) {
        memory.putInt(start + (row * choices.length + component) * Integer.BYTES, value);
    }

    private long get(int index) {
        int at = start + index * valueBytes;
        return valueBytes == Integer.BYTES ? memory.getInt(at)
                : valueBytes == Long.BYTES ? memory.getLong(at)
                : valueBytes == Short.BYTES ? memory.getShort(at) : memory.get(at);
    }
}
