package gridarena.microrts.env;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns sets of bits into arrays of zeros and ones, eight bytes at a time. */
final class Bits {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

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

    private static long spread(long bits) {
        long oneBitPerByte = (bits & 0xFF) * 0x0101010101010101L & 0x8040201008040201L;
        long bytes = oneBitPerByte + 0x7F7F7F7F7F7F7F7FL >>> 7 & 0x0101010101010101L;
        return LITTLE_ENDIAN ? bytes : Long.reverseBytes(bytes);
    }
}
