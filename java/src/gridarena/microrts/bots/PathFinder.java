package gridarena.microrts.bots;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Marks;

/**
 * The classic bots' best-first search, with their tie-breaks.
 *
 * <p>A cell's rank is its steps from the start plus its Manhattan distance to the target, and the
 * newest cell of the lowest rank goes first. A step keeps the rank or adds two, so two stacks stand
 * in for a priority queue. An entry is a cell times four, plus the first direction of its route.
 */
final class PathFinder {
    static final int NO_ROUTE = -1;

    private final Grid grid;
    private final Marks avoided;
    private final Marks discovered;
    private final int[] firstStack;
    private final int[] secondStack;

    PathFinder(Grid grid, Marks avoided) {
        this.grid = grid;
        this.avoided = avoided;
        discovered = new Marks(grid.size);
        firstStack = new int[grid.size];
        secondStack = new int[grid.size];
    }

    /** The first direction of a route over free cells to any cell within range of the target. */
    int firstStep(Board view, int start, int target, int range) {
        if (grid.within(start, target, range)) {
            return NO_ROUTE;
        }
        int[] present = firstStack;
        int[] later = secondStack;
        int presentCount = 0;
        int laterCount = 0;
        discovered.clear();
        present[presentCount++] = start << 2;
        while (presentCount > 0) {
            int entry = present[--presentCount];
            int cell = entry >> 2;
            int dx = grid.x(target) - grid.x(cell);
            int dy = grid.y(target) - grid.y(cell);
            if (dx * dx + dy * dy <= range * range) {
                return entry & 3;
            }
            for (int direction = 0; direction < 4; direction++) {
                int next = grid.neighbour(cell, direction);
                if (discovered.contains(next) || !view.isFree(next) || avoided.contains(next)) {
                    continue;
                }
                discovered.add(next);
                int found = next << 2 | (cell == start ? direction : entry & 3);
                if (Grid.dx(direction) * dx + Grid.dy(direction) * dy > 0) {
                    present[presentCount++] = found;
                } else {
                    later[laterCount++] = found;
                }
            }
            if (presentCount == 0) {
                int[] emptied = present;
                present = later;
                later = emptied;
                presentCount = laterCount;
                laterCount = 0;
            }
        }
        return NO_ROUTE;
    }
}
