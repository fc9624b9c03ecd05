package gridarena.microrts.survey;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/** The position that a player believes in: its view, what it remembers, and its orders so far in this tick. */
public final class Scene {
    /** The steps that a route would rather walk than wait for a cell to clear. */
    private static final int TOLL_PASSING = 1;
    private static final int TOLL_WORKING = 2;
    private static final int TOLL_RESTING = 6;
    private static final int TOLL_PRODUCING = 10;

    public final Grid grid;
    public final UnitTable table;
    public final Roles roles;
    public final Force own;
    public final Force enemy;
    public final Group piles;
    /** By cell. */
    public final Piece[] pieceAt;
    public final boolean[] wall;
    /** By cell: a wall, a piece or a claim. */
    public final boolean[] taken;
    public final byte[] toll;
    /** Every piece, in a pool. */
    public final Group all;
    public int player;
    public int time;
    public int width;
    public int height;
    public boolean foggy;
    /** The stocks that nothing has claimed. */
    public int funds;
    public int enemyFunds;
    /** A hash of all that cannot move, in order. */
    public long layout;

    /** {@code remembered} is the most pieces that may be added to those in view. */
    public Scene(Setup setup, int remembered) {
        grid = setup.grid();
        table = setup.table();
        roles = new Roles(table);
        int capacity = setup.maxUnits() + remembered;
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

    public void readMap(Board view, int seat) {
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

    public void read(Board view) {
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

    public Piece add(UnitType type, int owner, int cell, int hp, int load) {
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
    public void begin(Piece piece, int action, int ticks) {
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

    /** Adds as goals the free cells from which an enemy is within a range. */
    public void addFiringCells(Field field, int range) {
        for (int i = 0; i < all.count; i++) {
            Piece target = all.pieces[i];
            for (int dy = -range; dy <= range && isEnemy(target); dy++) {
                for (int dx = -range; dx <= range; dx++) {
                    int cell = cellOrNowhere(target.x + dx, target.y + dy);
                    if (dx * dx + dy * dy <= range * range && cell != Grid.NOWHERE && !taken[cell]) {
                        field.addGoal(cell, 0);
                    }
                }
            }
        }
    }

    /** Whether routes must go round it. */
    public static boolean isFixture(Piece piece) {
        return !piece.type.canMove() || piece.owner == Units.NEUTRAL;
    }

    public boolean isEnemy(Piece piece) {
        return piece != null && piece.owner == 1 - player;
    }

    /** Whether something is being made on this cell, or by the piece on it. */
    public boolean isBuildingSite(int cell) {
        return toll[cell] == TOLL_PRODUCING;
    }

    public int cellOrNowhere(int x, int y) {
        return x >= 0 && y >= 0 && x < width && y < height ? grid.cell(x, y) : Grid.NOWHERE;
    }

    public int destination(Piece piece) {
        return grid.neighbour(piece.cell, Action.direction(piece.action));
    }

    /** Where it will stand when its action ends. */
    public int nextCell(Piece piece) {
        return piece.is(Action.MOVE) ? destination(piece) : piece.cell;
    }

    /** The directions in an order that turns with the seat, so that both seats play alike. */
    public int direction(int rank) {
        return rank ^ 2 * player;
    }
}
