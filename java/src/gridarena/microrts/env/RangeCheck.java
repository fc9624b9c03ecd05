package gridarena.microrts.env;

import java.nio.IntBuffer;

/** Checks a side's orders. No thread can step meanwhile, so it works in blocks that vectorise. */
final class RangeCheck {
    private static final int ROWS_PER_BLOCK = 128;

    private final IntBuffer orders;
    private final int components;
    private final int[] block;
    private final int[] largest;

    RangeCheck(SlotGroup side) {
        int[] choices = side.encoding().choices();
        orders = side.buffers().orders().asIntBuffer();
        components = choices.length;
        block = new int[ROWS_PER_BLOCK * components];
        largest = new int[block.length];
        for (int i = 0; i < largest.length; i++) {
            largest[i] = choices[i % components] - 1;
        }
    }

    boolean passes(int rows) {
        // The sign bit gathers every value that is negative or too large.
        int faults = 0;
        for (int start = 0; start < rows * components; start += block.length) {
            int count = Math.min(block.length, rows * components - start);
            orders.get(start, block, 0, count);
            for (int i = 0; i < count; i++) {
                faults |= block[i] | largest[i] - block[i];
            }
        }
        return faults >= 0;
    }
}
