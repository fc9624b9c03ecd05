package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Units;
import java.nio.ByteBuffer;

/** The one-hot planes, followed by what they hide. {@code features.py} names the extra planes. */
final class RichObserver implements Observer {
    private static final int TICKS_PER_TIME_STEP = 16;
    private static final int OWN_STOCK = 0;
    private static final int ENEMY_STOCK = 1;
    private static final int TIME = 2;
    /** The planes from here on are zero except at and beside units. */
    private static final int HP = 3;
    private static final int LOAD = 4;
    private static final int TICKS_LEFT = 5;
    private static final int CLAIMED_BY_OWN = 6;
    private static final int CLAIMED_BY_ENEMY = 7;
    private static final int INCOMING_DAMAGE = 8;
    private static final int TARGET_X = 9;
    private static final int TARGET_Y = 10;
    private static final int DIRECTION = 11;
    private static final int PRODUCT = 15;

    private final PlaneObserver planes;
    private final Grid grid;
    private final ByteBuffer buffer;
    private final int start;
    private final int cellBytes;
    private final int windowRadius;
    private final byte[] blank;
    private final int[] shownEverywhere = new int[HP];
    /** Where the extra planes of each cell written in the last step begin. */
    private final int[] painted;
    private int paintedCount;

    RichObserver(Setup setup, SlotGroup side, int slot) {
        planes = new PlaneObserver(setup, side, slot);
        grid = setup.grid();
        buffer = side.buffers().observations();
        start = slot * side.encoding().observationBytes() + planes.planes;
        cellBytes = side.encoding().observationBytes() / (grid.width * grid.height);
        int radius = 3;
        for (int id = 0; id < setup.table().size(); id++) {
            radius = Math.max(radius, setup.table().get(id).attackRange());
        }
        windowRadius = radius;
        blank = new byte[PRODUCT + setup.table().size() - HP];
        painted = new int[2 * setup.maxUnits()];
    }

    @Override
    public void write(Board view, int player, Changes changes, Scratch scratch) {
        planes.write(view, player, changes, scratch);
        fill(OWN_STOCK, view.stock[player]);
        fill(ENEMY_STOCK, view.stock[1 - player]);
        fill(TIME, view.time / TICKS_PER_TIME_STEP);
        while (paintedCount > 0) {
            buffer.put(painted[--paintedCount] + HP, blank);
        }
        for (int i = 0; i < view.count; i++) {
            writeUnit(view, player, view.list[i]);
        }
    }

    private void writeUnit(Board view, int player, int unit) {
        Units units = view.units;
        int cell = units.cell[unit];
        int action = units.action[unit];
        int at = paint(cell);
        put(at + HP, units.hp[unit]);
        put(at + LOAD, units.load[unit]);
        put(at + TICKS_LEFT, view.ticksLeft(unit));
        if (Action.hasDirection(action)) {
            put(at + DIRECTION + Action.direction(action), 1);
        }
        if (Action.kind(action) == Action.PRODUCE) {
            put(at + PRODUCT + Action.product(action), 1);
        }
        if (Action.claimsCell(action)) {
            int plane = units.owner[unit] == player ? CLAIMED_BY_OWN : CLAIMED_BY_ENEMY;
            put(paint(view.destination(unit, action)) + plane, 1);
        } else if (Action.kind(action) == Action.ATTACK) {
            int target = Action.target(action);
            put(at + TARGET_X, grid.x(target) - grid.x(cell) + windowRadius + 1);
            put(at + TARGET_Y, grid.y(target) - grid.y(cell) + windowRadius + 1);
            int damage = paint(target) + INCOMING_DAMAGE;
            put(damage, Byte.toUnsignedInt(buffer.get(damage)) + units.type[unit].maxDamage());
        }
    }

    private int paint(int cell) {
        return painted[paintedCount++] = start + grid.index(cell) * cellBytes;
    }

    private void fill(int plane, int value) {
        if (shownEverywhere[plane] != value) {
            shownEverywhere[plane] = value;
            for (int index = 0; index < grid.width * grid.height; index++) {
                put(start + index * cellBytes + plane, value);
            }
        }
    }

    private void put(int at, int value) {
        buffer.put(at, (byte) Math.min(value, 255));
    }
}
