package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Marks;

/** Drops those of an agent's orders that run into a claim, as Gym-µRTS does. Legality comes later. */
final class Screen {
    private final Marks claimed;
    private int committed;
    private int stock;

    Screen(Grid grid) {
        claimed = new Marks(grid.size);
    }

    void begin(Board view, int player) {
        claimed.clear();
        committed = view.committed[player];
        stock = view.stock[player];
    }

    boolean admits(Board view, int unit, int action) {
        int cost = view.table.cost(action);
        if (committed > 0 && committed + cost > stock) {
            return false;
        }
        if (Action.claimsCell(action)) {
            int cell = wrapped(view, view.destination(unit, action));
            if (view.claimed[cell] || claimed.contains(cell)) {
                return false;
            }
            claimed.add(cell);
        }
        committed += cost;
        return true;
    }

    /** A claim is y * width + x, unchecked, so a step off one side claims a cell on the other. */
    private static int wrapped(Board view, int cell) {
        int x = view.grid.x(cell);
        if (x < 0) {
            return view.grid.cell(view.width - 1, view.grid.y(cell) - 1);
        }
        return x == view.width ? view.grid.cell(0, view.grid.y(cell) + 1) : cell;
    }
}
