package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Marks;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;

/** Drops those of an agent's orders that run into a claim, as Gym-µRTS does. Legality comes later. */
final class ClaimFilter {
    /** Those that the last call took out. */
    final Orders dropped;
    private final Marks claimed;

    ClaimFilter(Setup setup) {
        dropped = new Orders(setup.maxUnits());
        claimed = new Marks(setup.grid().size);
    }

    /** Takes the dropped orders out of the list. Earlier orders claim before later ones. */
    void filter(Board view, int player, Orders orders) {
        claimed.clear();
        dropped.clear();
        int committed = view.committed[player];
        int kept = 0;
        for (int i = 0; i < orders.count; i++) {
            int action = orders.action[i];
            int cost = view.table.cost(action);
            if (committed > 0 && committed + cost > view.stock[player]) {
                dropped.add(orders.unit[i], action);
                continue;
            }
            if (Action.claimsCell(action)) {
                int cell = wrapped(view, view.destination(orders.unit[i], action));
                if (view.claimed[cell] || claimed.contains(cell)) {
                    dropped.add(orders.unit[i], action);
                    continue;
                }
                claimed.add(cell);
            }
            committed += cost;
            orders.unit[kept] = orders.unit[i];
            orders.action[kept++] = action;
        }
        orders.count = kept;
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
