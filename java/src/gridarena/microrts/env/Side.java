package gridarena.microrts.env;

/** Slots that share an encoding and buffers: the caller's, or those of one opponent policy. */
public record Side(Encoding encoding, Buffers buffers) {}
