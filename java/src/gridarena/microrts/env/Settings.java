package gridarena.microrts.env;

import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Setup;
import java.nio.ByteBuffer;

/**
 * What all games of a batch share.
 *
 * @param maps each episode draws one
 * @param seat the caller's player against a bot or a policy: 0, 1 or RANDOM_SEAT
 * @param weights float64: of the six reward parts, then of the material balance. Python may write
 *     them between steps.
 */
public record Settings(
        Setup setup, MapSource[] maps, int seat, int maxTicks, boolean skipTicks, ByteBuffer weights) {
    public static final int RANDOM_SEAT = -1;
}
