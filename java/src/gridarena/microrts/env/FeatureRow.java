package gridarena.microrts.env;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A row of int8 features being written front to back. Each is clipped to its declared bounds. */
final class FeatureRow {
    final byte[] values = new byte[1024];
    int length;
    private final ByteBuffer words = ByteBuffer.wrap(values).order(ByteOrder.nativeOrder());

    void flag(boolean value) {
        values[length++] = (byte) (value ? 1 : 0);
    }

    void count(int value, int most) {
        values[length++] = (byte) Math.max(0, Math.min(value, most));
    }

    void signed(int value, int most) {
        values[length++] = (byte) Math.max(-most, Math.min(value, most));
    }

    /** Up to eight flags, lowest bit first. */
    void flags(int bits, int count) {
        words.putLong(length, Bits.spread(bits));
        length += count;
    }

    /** One flag for each of the types 1 to 6. */
    void type(int typeId) {
        flags(1 << typeId >> 1, SharedFeatures.TYPES - 1);
    }

    void zeros(int count) {
        Arrays.fill(values, length, length + count, (byte) 0);
        length += count;
    }
}
