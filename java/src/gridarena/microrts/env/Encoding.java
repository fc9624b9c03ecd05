package gridarena.microrts.env;

/**
 * How a group of slots sees the game and gives orders.
 *
 * @param observation "planes", "planes27", "rich", "units", "survey" or "table"
 * @param actions "grid" or "units"
 * @param rows the rows of a slot's mask: one for each cell, or the most units asked in one step
 * @param choices the number of values of each component of a row of actions
 * @param observationBytes the size of one slot's observation
 */
public record Encoding(
        String observation, String actions, boolean strictMasks, int waitTicks,
        int rows, int[] choices, int observationBytes) {

    int maskWidth() {
        int width = 0;
        for (int size : choices) {
            width += size;
        }
        return width;
    }
}
