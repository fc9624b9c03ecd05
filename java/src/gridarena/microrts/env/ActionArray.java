package gridarena.microrts.env;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * A NumPy array with a row of components for each cell or unit of a side, used where it lies. Only
 * the actors' rows are touched. It is valid for one call, in which threads may work on different rows.
 */
final class ActionArray {
    private final int[] choices;
    private final boolean isGrid;
    private ByteBuffer memory;
    private int start;
    private int valueBytes;
    /** Undoes the sign extension of an unsigned byte. A wider value with that bit is out of range anyway. */
    private int byteBits;

    ActionArray(Encoding encoding) {
        choices = encoding.choices();
        isGrid = encoding.actions().equals("grid");
    }

    /** A place is a window's index, 32 bits of offset, and a byte: the size of a value, negated if it is signed. */
    void moveTo(List<ByteBuffer> windows, long place) {
        byte type = (byte) place;
        memory = windows.get((int) (place >> Byte.SIZE + Integer.SIZE));
        start = (int) (place >> Byte.SIZE);
        valueBytes = Math.abs(type);
        byteBits = type < 0 ? -1 : 0xFF;
    }

    /** Reads the actors' rows into the list's answers, and tells whether every value is in range. */
    boolean gather(ActorList list) {
        return isGrid ? GridActions.gather(this, list) : UnitActions.gather(this, list);
    }

    long get(int row, int component) {
        int at = start + (row * choices.length + component) * valueBytes;
        return valueBytes == Integer.BYTES ? memory.getInt(at)
                : valueBytes == Long.BYTES ? memory.getLong(at)
                : valueBytes == Short.BYTES ? memory.getShort(at) : memory.get(at) & byteBits;
    }

    /** Negative if the value is out of range, so that faults can be joined with no branch. */
    long fault(long value, int component) {
        return value | choices[component] - 1 - value;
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
}
