package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/**
 * The position that the bot believes in: its view, what it remembers, and the orders that it has
 * given so far in this tick. Every decision is made from this, and none from the board.
 */
final class Scene {
    /** The steps that a route would rather walk than wait for a cell to clear. */
    private static final int TOLL_PASSING = 1;
    private static final int TOLL_WORKING = 2;
    private static final int TOLL_RESTING = 6;
    private static final int TOLL_PRODUCING = 10;

    final Grid grid;
    final UnitTable table;
    final Roles roles;
    final Force own;
    final Force enemy;
    final Group piles;
    /** By cell. */
    final Piece[] pieceAt;
    final boolean[] wall;
    /** By cell: a wall, a piece or a claim. */
    final boolean[] taken;
    final byte[] toll;
    /** Every piece, in a pool. */
    final Group all;
    int player;
    int time;
    int width;
    int height;
    boolean foggy;
    /** The stocks that nothing has claimed. */
    int funds;
    int enemyFunds;
    /** A hash of all that cannot move, in order. */
    long layout;

    Scene(Setup setup) {
        grid = setup.grid();
        table = setup.table();
        roles = new Roles(table);
        int capacity = setup.maxUnits() + (setup.fog() ? Memory.capacity(setup) : 0);
        own = new Force(table, capacity);
        enemy = new Force(table, capacity);
        piles = new Group(capacity);
        all = new Group(capacity);
        Arrays.setAll(all.pieces, i -> new Piece());
        pieceAt = new Piece[grid.size];
        wall = new boolean[grid.size];
        taken = new boolean[grid.size];
        toll = new byte[grid.size];
    }

    void readMap(Board view, int seat) {
        player = seat;
        width = view.width;
        height = view.height;
        foggy = view.seen != null;
        all.count = 0;
        Arrays.fill(pieceAt, null);
        for (int cell = 0; cell < grid.size; cell++) {
            wall[cell] = view.occupant[cell] == Board.WALL;
        }
    }

    void read(Board view) {
        for (int i = 0; i < all.count; i++) {
            pieceAt[all.pieces[i].cell] = null;
        }
        System.arraycopy(wall, 0, taken, 0, wall.length);
        Arrays.fill(toll, (byte) 0);
        all.count = piles.count = 0;
        own.clear();
        enemy.clear();
        time = view.time;
        funds = view.stock[player];
        enemyFunds = view.stock[1 - player];
        layout = 0;
        Units units = view.units;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            Piece piece = add(units.type[unit], units.owner[unit], units.cell[unit], units.hp[unit], units.load[unit]);
            piece.unit = unit;
        }
        for (int i = 0; i < all.count; i++) {
            Piece piece = all.pieces[i];
            if (!units.isIdle(piece.unit)) {
                begin(piece, units.action[piece.unit], view.ticksLeft(piece.unit));
            }
        }
    }

    Piece add(UnitType type, int owner, int cell, int hp, int load) {
        Piece piece = all.pieces[all.count++];
        piece.unit = Units.NONE;
        piece.type = type;
        piece.owner = owner;
        piece.cell = cell;
        piece.x = grid.x(cell);
        piece.y = grid.y(cell);
        piece.hp = hp;
        piece.load = load;
        piece.action = Action.NONE;
        piece.ticksLeft = piece.incoming = 0;
        piece.lane = Lanes.NONE;
        pieceAt[cell] = piece;
        taken[cell] = true;
        toll[cell] = TOLL_RESTING;
        if (owner != Units.NEUTRAL) {
            (owner == player ? own : enemy).add(piece);
        } else if (type.isResource()) {
            piles.add(piece);
        }
        if (isFixture(piece)) {
            layout = Rng.mix(layout + ((long) cell << 16 | type.id() << 2 | owner + 1));
        }
        return piece;
    }

    /** Notes an action, with the cell, the stock or the damage that it claims. */
    void begin(Piece piece, int action, int ticks) {
        piece.action = action;
        piece.ticksLeft = ticks;
        switch (Action.kind(action)) {
            case Action.WAIT -> { }
            case Action.MOVE -> {
                taken[destination(piece)] = true;
                toll[piece.cell] = toll[destination(piece)] = TOLL_PASSING;
            }
            case Action.PRODUCE -> {
                taken[destination(piece)] = true;
                toll[piece.cell] = toll[destination(piece)] = TOLL_PRODUCING;
                (piece.owner == player ? own : enemy).expect(action);
                if (piece.owner == player) {
                    funds -= table.cost(action);
                } else {
                    enemyFunds -= table.cost(action);
                }
            }
            case Action.ATTACK -> {
                Piece victim = pieceAt[Action.target(action)];
                if (victim != null && piece.owner == player) {
                    victim.incoming += piece.type.minDamage();
                }
            }
            default -> toll[piece.cell] = TOLL_WORKING;
        }
    }

    /** Whether routes must go round it. */
    static boolean isFixture(Piece piece) {
        return !piece.type.canMove() || piece.owner == Units.NEUTRAL;
    }

    boolean isEnemy(Piece piece) {
        return piece != null && piece.owner == 1 - player;
    }

    /** Whether something is being made on this cell, or by the piece on it. */
    boolean isBuildingSite(int cell) {
        return toll[cell] == TOLL_PRODUCING;
    }

    int cellOrNowhere(int x, int y) {
        return x >= 0 && y >= 0 && x < width && y < height ? grid.cell(x, y) : Grid.NOWHERE;
    }

    int destination(Piece piece) {
        return grid.neighbour(piece.cell, Action.direction(piece.action));
    }

    /** Where it will stand when its action ends. */
    int nextCell(Piece piece) {
        return piece.is(Action.MOVE) ? destination(piece) : piece.cell;
    }

    /** The directions in an order that turns with the seat, so that both seats play alike. */
    int direction(int rank) {
        return rank ^ 2 * player;
    }
}
