package gridarena.microrts.env;

/** Slots that share an encoding and buffers: the caller's, or those of one opponent policy. */
public record SlotGroup(Encoding encoding, Buffers buffers) {}
