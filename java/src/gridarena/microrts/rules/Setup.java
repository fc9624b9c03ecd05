package gridarena.microrts.rules;

/**
 * What stays the same through all episodes of a game.
 *
 * @param grid numbers the cells of the largest map
 * @param maxUnits bounds the units of an episode, counting those that die in the current tick
 */
public record Setup(UnitTable table, Grid grid, int maxUnits, boolean fog) {}
