package gridarena.microrts.env;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns sets of bits into arrays of zeros and ones, eight bytes at a time. */
final class Bits {
    private static final long[] SPREAD = new long[256];

    static {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        for (int bits = 0; bits < SPREAD.length; bits++) {
            for (int bit = 0; bit < Long.BYTES; bit++) {
                bytes.put(bit, (byte) (bits >> bit & 1));
            }
            SPREAD[bits] = bytes.getLong(0);
        }
    }

    private Bits() {}

    /** Writes the lowest {@code count} bits, of which there are 8 to 64, from {@code start} on. */
    static void write(ByteBuffer buffer, int start, long bits, int count) {
        int last = count - 8;
        if (count > 24 && count <= 32) {
            // The standard planes and masks. Written out, because so short a loop is mostly overhead.
            buffer.putLong(start, spread(bits));
            buffer.putLong(start + 8, spread(bits >>> 8));
            buffer.putLong(start + 16, spread(bits >>> 16));
        } else {
            for (int first = 0; first < last; first += 8) {
                buffer.putLong(start + first, spread(bits >>> first));
            }
        }
        buffer.putLong(start + last, spread(bits >>> last));
    }

    /** The lowest eight bits as the bytes of a long in native order. */
    static long spread(long bits) {
        return SPREAD[(int) bits & 0xFF];
    }
}
