package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.CellSet;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Units;
import java.nio.ByteBuffer;

/**
 * Gym-µRTS's one-hot planes. Only cells that changed are looked at, and only planes that changed are
 * written: each cell remembers its six hot planes, a byte each.
 */
final class PlaneObserver implements Observer {
    private static final int GROUPS = 6;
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
    private final int firstTerrain;
    /** By y * width + x. Zero before the first write. */
    private final long[] shown;
    private final CellSet shownSight;
    private final CellSet shownEnemySight;

    PlaneObserver(Setup setup, Side side, int slot) {
        grid = setup.grid();
        buffer = side.buffers().observations();
        start = slot * side.encoding().observationBytes();
        shown = new long[grid.width * grid.height];
        cellBytes = side.encoding().observationBytes() / shown.length;
        firstAction = TYPE + setup.table().size() + 1;
        firstTerrain = firstAction + Action.ATTACK + 1;
        planes = firstTerrain + (setup.fog() ? 4 : 2);
        shownSight = setup.fog() ? new CellSet(grid) : null;
        shownEnemySight = setup.fog() ? new CellSet(grid) : null;
    }

    @Override
    public void write(Board view, int player, Changes changes, Scratch scratch) {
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
        if (shownSight != null) {
            scratch.enemySight.setToSight(view, 1 - player);
            writeSight(view, player, view.seen, shownSight, firstTerrain + 2);
            writeSight(view, player, scratch.enemySight, shownEnemySight, firstTerrain + 3);
        }
    }

    private void writeSight(Board view, int player, CellSet now, CellSet before, int plane) {
        for (int word = 0; word < now.words.length; word++) {
            for (long differing = now.words[word] ^ before.words[word]; differing != 0; differing &= differing - 1) {
                int cell = word * 64 + Long.numberOfTrailingZeros(differing);
                buffer.put(start + grid.index(cell) * cellBytes + plane, (byte) (now.contains(cell) ? 1 : 0));
                refresh(view, player, cell);
            }
            before.words[word] = now.words[word];
        }
    }

    private void refresh(Board view, int player, int cell) {
        int index = grid.index(cell);
        long before = shown[index];
        long after = hotPlanes(view, player, view.occupant[cell]);
        if (before == after) {
            return;
        }
        shown[index] = after;
        int at = start + index * cellBytes;
        for (int shift = 0; shift < 8 * GROUPS; shift += 8) {
            int cold = (int) (before >> shift) & 0xFF;
            int hot = (int) (after >> shift) & 0xFF;
            if (cold != hot || before == 0) {
                buffer.put(at + (before == 0 ? hot : cold), (byte) 0);
                buffer.put(at + hot, (byte) 1);
            }
        }
    }

    private long hotPlanes(Board view, int player, int unit) {
        if (unit < 0) {
            return pack(0, 0, 0, 0, 0, unit == Board.WALL ? 1 : 0);
        }
        Units units = view.units;
        int owner = units.owner[unit];
        return pack(
                Math.min(units.hp[unit], MOST_SHOWN),
                Math.min(units.load[unit], MOST_SHOWN),
                owner == Units.NEUTRAL ? 0 : owner == player ? 1 : 2,
                units.type[unit].id() + 1,
                units.isIdle(unit) ? Action.WAIT : Action.kind(units.action[unit]),
                0);
    }

    private long pack(long hp, long load, long owner, long type, long action, long wall) {
        return hp | LOAD + load << 8 | OWNER + owner << 16 | TYPE + type << 24
                | firstAction + action << 32 | firstTerrain + wall << 40;
    }
}
