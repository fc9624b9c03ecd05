package gridarena.microrts.rules;

/** A game's logical state on a tape: coordinates and IDs, never cell numbers or unit indices. */
public final class GameCodec {
    /** Of ticks and IDs. It leaves them room to grow. */
    public static final int LARGEST = 2_000_000_000;

    private GameCodec() {}

    /**
     * Writes width, height, time, both stocks, the wall count and each wall's x and y, then the
     * unit count and, for each unit: ID, type, owner, x, y, hit points, load, three numbers of
     * action, and the ticks on which that was issued and is due.
     */
    public static void describe(Board board, Tape out) {
        describe(board, board.units.id, out);
    }

    /** The same, with other IDs for the units. */
    public static void describe(Board board, int[] ids, Tape out) {
        Grid grid = board.grid;
        out.put(board.width).put(board.height).put(board.time).put(board.stock[0]).put(board.stock[1]);
        Tape walls = new Tape();
        for (int y = 0; y < board.height; y++) {
            for (int x = 0; x < board.width; x++) {
                if (board.occupant[grid.cell(x, y)] == Board.WALL) {
                    walls.put(x).put(y);
                }
            }
        }
        int[] coordinates = walls.toArray();
        out.put(coordinates.length / 2);
        for (int coordinate : coordinates) {
            out.put(coordinate);
        }
        Units units = board.units;
        out.put(board.count);
        for (int i = 0; i < board.count; i++) {
            int unit = board.list[i];
            out.put(ids[unit]).put(units.type[unit].id()).put(units.owner[unit]);
            out.put(grid.x(units.cell[unit])).put(grid.y(units.cell[unit]));
            out.put(units.hp[unit]).put(units.load[unit]);
            Action.save(units.action[unit], grid, out);
            boolean idle = units.isIdle(unit);
            out.put(idle ? 0 : units.issuedAt[unit]).put(idle ? 0 : units.dueAt[unit]);
        }
    }

    public static void save(Game game, Tape out) {
        describe(game.board, out);
        out.put(game.schedule.length);
        for (int i = 0; i < game.schedule.length; i++) {
            int cell = game.board.units.cell[game.schedule.queue[i]];
            out.put(game.board.grid.x(cell)).put(game.board.grid.y(cell));
        }
        out.put(game.schedule.toggle).put(game.nextId);
        game.rng.save(out);
    }

    /** After {@link Tape.Impossible} the game must not be played until it is loaded or set up again. */
    public static void load(Game game, Tape in) {
        Board board = game.board;
        game.clear(in.next(1, board.grid.width), in.next(1, board.grid.height));
        board.time = in.next(0, LARGEST);
        board.stock[0] = in.nextCount();
        board.stock[1] = in.nextCount();
        for (int walls = in.nextCount(); walls > 0; walls--) {
            board.occupant[in.nextCell(board)] = Board.WALL;
        }
        int[] actions = new int[board.list.length];
        for (int count = in.next(0, board.list.length); count > 0; count--) {
            int unit = loadUnit(game, in);
            actions[unit] = Action.load(board, in);
            board.units.issuedAt[unit] = in.next(0, board.time);
            board.units.dueAt[unit] = in.next();
        }
        for (int busy = in.nextCount(); busy > 0; busy--) {
            int unit = board.occupant[in.nextCell(board)];
            Tape.require(unit >= 0 && canBeUnderWay(board, unit, actions[unit]));
            game.schedule.assign(unit, actions[unit], board.units.issuedAt[unit]);
        }
        game.schedule.toggle = in.next();
        game.nextId = in.next(game.nextId, LARGEST);
        game.rng.load(in);
    }

    private static int loadUnit(Game game, Tape in) {
        Board board = game.board;
        int id = in.next(0, LARGEST);
        UnitType type = board.table.get(in.next(0, board.table.size() - 1));
        int owner = in.next(Units.NEUTRAL, 1);
        int cell = in.nextCell(board);
        Tape.require(board.isOpen(cell));
        return game.place(id, type, owner, cell, in.next(1, Integer.MAX_VALUE), in.nextCount());
    }

    private static boolean canBeUnderWay(Board board, int unit, int action) {
        return board.units.isIdle(unit) && board.units.owner[unit] != Units.NEUTRAL && action != Action.NONE
                && (Action.kind(action) == Action.WAIT || aimsAtTheMap(board, unit, action))
                && (!Action.claimsCell(action) || board.isFree(board.destination(unit, action)))
                && (Action.kind(action) != Action.MOVE || board.units.type[unit].canMove());
    }

    private static boolean aimsAtTheMap(Board board, int unit, int action) {
        int cell = board.aim(unit, action);
        return board.contains(board.grid.x(cell), board.grid.y(cell));
    }
}
