package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.Units;

/** The lists of orders of a {@link Journal}, read back in turn. It allocates. */
final class Script {
    /** One player's orders. */
    record Entry(int player, Orders orders, boolean dropped) {}

    /** The tick on which the recording stopped. */
    final int stop;
    private final Tape tape;
    private int nextTick;

    Script(int[] lists, int stop) {
        this.stop = stop;
        tape = new Tape(lists);
        advance();
    }

    /** The next list if it belongs to the board's tick, or else null. */
    Entry next(Board board) {
        if (nextTick != board.time) {
            return null;
        }
        int length = tape.next();
        Orders orders = new Orders(Math.abs(length));
        int player = Units.NEUTRAL;
        while (orders.count < Math.abs(length)) {
            int unit = board.occupant[tape.nextCell(board)];
            Tape.require(unit >= 0 && (orders.count == 0 || board.units.owner[unit] == player));
            player = board.units.owner[unit];
            orders.add(unit, Action.load(board, tape));
        }
        Tape.require(player != Units.NEUTRAL);
        advance();
        return new Entry(player, orders, length < 0);
    }

    private void advance() {
        nextTick = tape.hasNext() ? tape.next() : -1;
    }
}
