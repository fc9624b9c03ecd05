package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Units;
import java.nio.ByteBuffer;

/** A row of int32 for each unit in view, oldest first. {@code features.py} names the columns. */
final class TableObserver implements Observer {
    private final ByteBuffer buffer;
    private final int start;
    private final int rowBytes;
    /** Null without fog. */
    private final Sightings sightings;
    private int end;
    private int at;

    TableObserver(Setup setup, SlotGroup side, int slot, Sightings sightings) {
        this.sightings = sightings;
        buffer = side.buffers().observations();
        start = slot * side.encoding().observationBytes();
        rowBytes = side.encoding().observationBytes() / (setup.grid().width * setup.grid().height);
    }

    @Override
    public void write(Board view, int player, Changes changes, Scratch scratch) {
        if (sightings != null) {
            sightings.sort(view);
        }
        at = start;
        for (int i = 0; i < view.count; i++) {
            writeUnit(view, player, view.list[i]);
        }
        while (at < end) {
            put(0);
        }
        end = start + view.count * rowBytes;
    }

    private void writeUnit(Board view, int player, int unit) {
        Units units = view.units;
        int action = units.action[unit];
        int owner = units.owner[unit];
        put(1);
        put(sightings == null ? units.id[unit] : sightings.ids[unit]);
        put(units.type[unit].id());
        put(owner == Units.NEUTRAL ? 0 : owner == player ? 1 : 2);
        put(view.grid.x(units.cell[unit]));
        put(view.grid.y(units.cell[unit]));
        put(units.hp[unit]);
        put(units.load[unit]);
        put(units.isIdle(unit) ? -1 : Action.kind(action));
        put(Action.hasDirection(action) ? Action.direction(action) : -1);
        put(Action.kind(action) == Action.PRODUCE ? Action.product(action) : -1);
        boolean attacks = Action.kind(action) == Action.ATTACK;
        put(attacks ? view.grid.x(Action.target(action)) : -1);
        put(attacks ? view.grid.y(Action.target(action)) : -1);
        put(view.ticksLeft(unit));
        put(view.stock[player]);
        put(view.stock[1 - player]);
        put(view.time);
    }

    private void put(int value) {
        buffer.putInt(at, value);
        at += Integer.BYTES;
    }
}
