package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Setup;
import java.nio.ByteBuffer;

/**
 * What all games of a batch share.
 *
 * @param maps each episode draws one
 * @param seat the caller's player against a bot or a policy: 0, 1 or RANDOM_SEAT
 * @param limitsBySize pairs of cells and ticks; the first with room for a map replaces maxTicks there
 * @param frameSkip the ticks that pass after each step's first, with no orders from either player
 * @param simulation whether a step orders one unit, as in {@link SimulationArena}
 * @param countsTrials whether every trial step counts as a tick towards the time limit
 * @param weights float64: of the six reward parts, then of the material balance. Python may write
 *     them between steps.
 */
public record Settings(
        Setup setup, MapSource[] maps, int seat, int maxTicks, int[] limitsBySize, boolean skipTicks,
        int frameSkip, boolean simulation, boolean countsTrials, ByteBuffer weights) {
    public static final int RANDOM_SEAT = -1;

    int timeLimit(Board board) {
        for (int i = 0; i < limitsBySize.length; i += 2) {
            if (board.width * board.height <= limitsBySize[i]) {
                return limitsBySize[i + 1];
            }
        }
        return maxTicks;
    }
}
