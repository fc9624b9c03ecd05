package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Changes;
import java.nio.ByteBuffer;

/** Writes a row of features for each acting unit. All of a step's rows begin with the same ones. */
abstract class RowObserver implements Observer {
    Board view;
    int player;
    FeatureRow row;

    private final UnitActions actionFormat;
    private final ByteBuffer buffer;
    private final int start;
    private final byte[] blank;
    private final int[] enemies = new int[Nearest.COUNT];
    private int shownRows;

    RowObserver(SlotGroup side, int slot, UnitActions actionFormat) {
        this.actionFormat = actionFormat;
        buffer = side.buffers().observations();
        start = slot * side.encoding().observationBytes();
        blank = new byte[side.encoding().observationBytes() / side.encoding().rows()];
    }

    abstract void writeShared(boolean newMap, Scratch scratch);

    /** The unit's nearest enemies are in {@code nearest}, from {@code firstEnemy} on. */
    abstract void writeUnit(int unit, int[] nearest, int firstEnemy);

    @Override
    public final void write(Board board, int viewer, Changes changes, Scratch scratch) {
        view = board;
        player = viewer;
        row = scratch.row;
        row.length = 0;
        writeShared(changes.everything(), scratch);
        int sharedLength = row.length;
        // With no actor the first row shows the oldest unit, so that a critic can value any state.
        int rows = Math.max(1, actionFormat.count);
        for (int i = 0; i < rows; i++) {
            row.length = sharedLength;
            if (actionFormat.count > 0) {
                writeUnit(actionFormat.actors[i], actionFormat.enemies, i * UnitActions.ENEMIES);
            } else if (view.ownedCount[player] > 0) {
                Nearest.find(view, view.owned[player][0], 1 - player, enemies, 0);
                writeUnit(view.owned[player][0], enemies, 0);
            } else {
                row.zeros(blank.length - sharedLength);
            }
            if (row.length != blank.length) {
                throw new IllegalStateException("wrote " + row.length + " features of " + blank.length);
            }
            buffer.put(start + i * blank.length, row.values, 0, row.length);
        }
        for (int i = rows; i < shownRows; i++) {
            buffer.put(start + i * blank.length, blank);
        }
        shownRows = rows;
    }
}
