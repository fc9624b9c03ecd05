package gridarena.microrts.rules;

import java.util.Arrays;

/** Makes players' views. One per thread: a view is valid until the next is made. */
public final class Fog {
    private final Board view;
    /** By player. A step asks for each view several times, mostly with the same sight. */
    private final Sight[] sights;

    public Fog(Setup setup) {
        view = setup.fog() ? new Board(setup) : null;
        sights = setup.fog() ? new Sight[] {new Sight(setup), new Sight(setup)} : null;
    }

    /** The board less the units that the player cannot see; without fog, the board itself. */
    public Board view(Board whole, int player) {
        return view == null ? whole : hideUnseen(whole, player);
    }

    private Board hideUnseen(Board whole, int player) {
        view.units = whole.units;
        view.idle = whole.idle;
        view.width = whole.width;
        view.height = whole.height;
        view.time = whole.time;
        view.seen = sights[player].of(whole, player);
        System.arraycopy(whole.occupant, 0, view.occupant, 0, whole.occupant.length);
        System.arraycopy(whole.stock, 0, view.stock, 0, 2);
        Arrays.fill(view.claimed, false);
        Arrays.fill(view.committed, 0);
        view.clearLists();
        for (int i = 0; i < whole.count; i++) {
            int unit = whole.list[i];
            int cell = whole.units.cell[unit];
            if (view.seen.contains(cell)) {
                view.append(unit);
                view.setClaim(unit, true);
            } else {
                view.occupant[cell] = Board.EMPTY;
            }
        }
        return view;
    }

    /** The cells that a player sees, worked out again only when its units are elsewhere. */
    private static final class Sight {
        private final CellSet cells;
        /** The cell and the radius of each unit that it was worked out from. */
        private final long[] eyes;
        private int count = -1;
        private int width;
        private int height;

        Sight(Setup setup) {
            cells = new CellSet(setup.grid());
            eyes = new long[setup.maxUnits()];
        }

        CellSet of(Board board, int player) {
            Units units = board.units;
            boolean same = width == board.width && height == board.height;
            int found = 0;
            for (int i = 0; i < board.count; i++) {
                int unit = board.list[i];
                if (units.owner[unit] == player) {
                    long eye = (long) units.cell[unit] << 32 | units.type[unit].sightRadius();
                    same &= eyes[found] == eye;
                    eyes[found++] = eye;
                }
            }
            if (!same || found != count) {
                cells.setToSight(board, player);
                count = found;
                width = board.width;
                height = board.height;
            }
            return cells;
        }
    }
}
