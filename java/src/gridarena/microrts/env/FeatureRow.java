package gridarena.microrts.env;

/** A row of int8 features being written front to back. Each is clipped to its declared bounds. */
final class FeatureRow {
    final byte[] values = new byte[1024];
    int length;

    void flag(boolean value) {
        values[length++] = (byte) (value ? 1 : 0);
    }

    void count(int value, int most) {
        values[length++] = (byte) Math.max(0, Math.min(value, most));
    }

    void signed(int value, int most) {
        values[length++] = (byte) Math.max(-most, Math.min(value, most));
    }

    /** One flag for each of the types 1 to 6. */
    void type(int typeId) {
        for (int id = 1; id < SharedFeatures.TYPES; id++) {
            flag(id == typeId);
        }
    }

    void zeros(int count) {
        for (int i = 0; i < count; i++) {
            values[length++] = 0;
        }
    }
}
