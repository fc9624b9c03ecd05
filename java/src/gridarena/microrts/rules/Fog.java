package gridarena.microrts.rules;

import java.util.Arrays;

/** Makes players' views. One per thread: a view is valid until the next is made. */
public final class Fog {
    private final Board view;

    public Fog(Setup setup) {
        view = setup.fog() ? new Board(setup) : null;
        if (view != null) {
            view.seen = new CellSet(setup.grid());
        }
    }

    /** The board less the units that the player cannot see; without fog, the board itself. */
    public Board view(Board whole, int player) {
        return view == null ? whole : hideUnseen(whole, player);
    }

    private Board hideUnseen(Board whole, int player) {
        view.units = whole.units;
        view.width = whole.width;
        view.height = whole.height;
        view.time = whole.time;
        view.seen.setToSight(whole, player);
        System.arraycopy(whole.occupant, 0, view.occupant, 0, whole.occupant.length);
        System.arraycopy(whole.stock, 0, view.stock, 0, 2);
        Arrays.fill(view.claimed, false);
        Arrays.fill(view.committed, 0);
        view.count = 0;
        for (int i = 0; i < whole.count; i++) {
            int unit = whole.list[i];
            int cell = whole.units.cell[unit];
            if (view.seen.contains(cell)) {
                view.list[view.count++] = unit;
                view.setClaim(unit, true);
            } else {
                view.occupant[cell] = Board.EMPTY;
            }
        }
        return view;
    }
}
