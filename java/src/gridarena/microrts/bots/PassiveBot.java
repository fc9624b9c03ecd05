package gridarena.microrts.bots;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;

/** Does nothing. */
final class PassiveBot extends Bot {
    @Override
    public void act(Board view, Orders orders, Workbench bench) {
        for (int i = 0; i < view.count; i++) {
            if (isIdleOwn(view, view.list[i])) {
                orders.add(view.list[i], Action.waitFor(NAP_TICKS));
            }
        }
    }
}
