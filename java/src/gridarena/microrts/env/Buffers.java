package gridarena.microrts.env;

import java.nio.ByteBuffer;

/**
 * The NumPy arrays of one group of slots, in native byte order. Python owns the memory, and each
 * side touches it only while the other is not running.
 *
 * @param unitCells int32: with per-unit actions, the cell of each row's unit; with unit action
 *     simulation, the cell that Python has chosen
 */
public record Buffers(
        ByteBuffer observations, ByteBuffer masks, ByteBuffer rewards, ByteBuffer rawRewards,
        ByteBuffer terminated, ByteBuffer truncated, ByteBuffer results, ByteBuffer elapsedTicks,
        ByteBuffer seats, ByteBuffer maps, ByteBuffer episodeStarts, ByteBuffer rejectedOrders,
        ByteBuffer unitCells) {}
