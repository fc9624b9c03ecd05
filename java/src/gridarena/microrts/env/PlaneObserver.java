package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.CellSet;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Units;
import java.nio.ByteBuffer;

/** Gym-µRTS's one-hot planes. Only the cells that changed are written. */
final class PlaneObserver implements Observer {
    private static final int MOST_SHOWN = 4;
    private static final int LOAD = 5;
    private static final int OWNER = 10;
    private static final int TYPE = 13;

    /** How many planes this observer writes. */
    final int planes;
    private final Grid grid;
    private final ByteBuffer buffer;
    private final int start;
    private final int cellBytes;
    private final int firstAction;
    private final int floor;
    private final long emptyCell;
    /** Under fog, the cells on which each of the last two planes is set. Otherwise null. */
    private final CellSet sight;
    private final CellSet enemySight;
    /** How far on the opponent's observation lies, if this observer writes that too. Otherwise 0. */
    private int toOpponent;

    PlaneObserver(Setup setup, SlotGroup side, int slot) {
        grid = setup.grid();
        buffer = side.buffers().observations();
        start = slot * side.encoding().observationBytes();
        cellBytes = side.encoding().observationBytes() / (grid.width * grid.height);
        firstAction = TYPE + setup.table().size() + 1;
        floor = firstAction + Action.ATTACK + 1;
        planes = side.encoding().observation().equals("planes27") ? floor : floor + (setup.fog() ? 4 : 2);
        emptyCell = 1 | 1L << LOAD | 1L << OWNER | 1L << TYPE | 1L << firstAction;
        sight = setup.fog() ? new CellSet(grid) : null;
        enemySight = setup.fog() ? new CellSet(grid) : null;
    }

    /** Without fog, the opponent sees the same planes but for the owners, so one pass writes both. */
    void writeAlsoFor(PlaneObserver opponent) {
        toOpponent = opponent.start - start;
    }

    @Override
    public void write(Board view, int player, Changes changes, Scratch scratch) {
        if (sight != null) {
            scratch.enemySight.setToSight(view, 1 - player);
            updateSight(view, player, scratch.enemySight);
        }
        if (changes.everything()) {
            for (int y = 0; y < grid.height; y++) {
                for (int x = 0; x < grid.width; x++) {
                    refresh(view, player, grid.cell(x, y));
                }
            }
        } else {
            for (int i = 0; i < changes.count(); i++) {
                refresh(view, player, changes.cell(i));
            }
        }
    }

    private void updateSight(Board view, int player, CellSet enemySightNow) {
        for (int word = 0; word < sight.words.length; word++) {
            long differing = sight.words[word] ^ view.seen.words[word]
                    | enemySight.words[word] ^ enemySightNow.words[word];
            sight.words[word] = view.seen.words[word];
            enemySight.words[word] = enemySightNow.words[word];
            for (; differing != 0; differing &= differing - 1) {
                refresh(view, player, word * 64 + Long.numberOfTrailingZeros(differing));
            }
        }
    }

    private void refresh(Board view, int player, int cell) {
        int unit = view.occupant[cell];
        long hot = unit >= 0
                ? unitPlanes(view.units, unit, player)
                : emptyCell | 1L << floor + (unit == Board.WALL ? 1 : 0);
        if (sight != null) {
            hot |= (sight.contains(cell) ? 1L : 0) << floor + 2 | (enemySight.contains(cell) ? 1L : 0) << floor + 3;
        }
        int at = start + grid.index(cell) * cellBytes;
        Bits.write(buffer, at, hot, planes);
        if (toOpponent != 0) {
            long owned = ~hot >> OWNER & 1;
            Bits.write(buffer, at + toOpponent, hot ^ 3 * owned << OWNER + 1, planes);
        }
    }

    private long unitPlanes(Units units, int unit, int player) {
        int owner = units.owner[unit];
        int kind = Action.kind(units.action[unit]);
        // An idle unit shows as waiting: NONE is the only kind that overflows when raised by one.
        int action = kind + (kind + 1 >> 3) & 7;
        return 1L << Math.min(units.hp[unit], MOST_SHOWN)
                | 1L << LOAD + Math.min(units.load[unit], MOST_SHOWN)
                | 1L << OWNER + (1 + (owner ^ player) & ~(owner >> 31))
                | 1L << TYPE + 1 + units.type[unit].id()
                | 1L << firstAction + action
                | 1L << floor;
    }
}
