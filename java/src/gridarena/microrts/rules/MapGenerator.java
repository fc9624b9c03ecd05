package gridarena.microrts.rules;

/**
 * Random maps that are fair and connected.
 *
 * <p>Everything is added together with its image under a half turn, so both players face the same
 * map. A pile or a wall is added only if all open cells stay connected and every pile and Base can
 * still be reached.
 */
public record MapGenerator(int width, int height, UnitType pile, UnitType base, UnitType worker)
        implements MapSource {
    private static final int TRIES = 40;
    private static final int MAX_WALLS = 12;
    private static final int HOME_RADIUS = 3;
    /** Stands for a pile or a wall while the search tests its cell. */
    private static final int TRIAL = Board.WALL;

    @Override
    public void setUp(Game game, Rng rng, Flood flood) {
        game.clear(width, height);
        game.board.stock[0] = game.board.stock[1] = 5;
        int home = chooseHome(game.board, rng);
        placePair(game, base, home, 0);
        int amount = 5 * rng.between(4, 6);
        for (int piles = rng.between(1, width * height >= 144 ? 3 : 2); piles > 0; piles--) {
            addHomePile(game, home, amount, rng, flood);
        }
        int facing = rng.below(4);
        for (int turn = 0, workers = rng.between(1, 2); turn < 4 && workers > 0; turn++) {
            int cell = game.board.grid.neighbour(home, (facing + turn) % 4);
            if (isOpenPair(game.board, cell)) {
                placePair(game, worker, cell, 0);
                workers--;
            }
        }
        for (int piles = rng.below(Math.min(4, 1 + width * height / 128)); piles > 0; piles--) {
            tryPile(game, game.board.grid.cell(rng.below(width), rng.below(height)), amount, flood);
        }
        for (int walls = rng.below(Math.min(MAX_WALLS, width * height / 32) + 1); walls > 0; walls--) {
            addWall(game.board, home, rng, flood);
        }
    }

    /** A cell off the edge that lies at least half the map's diameter from its image. */
    private int chooseHome(Board board, Rng rng) {
        for (int i = 0; i < TRIES; i++) {
            int cell = board.grid.cell(rng.between(1, width - 2), rng.between(1, height - 2));
            if (board.grid.manhattan(cell, image(board, cell)) >= (width + height) / 2) {
                return cell;
            }
        }
        return board.grid.cell(1, 1);
    }

    /** Tries the cells round the Base in turn, from a random one on. */
    private void addHomePile(Game game, int home, int amount, Rng rng, Flood flood) {
        Board board = game.board;
        Grid grid = board.grid;
        int side = 2 * HOME_RADIUS + 1;
        int first = rng.below(side * side);
        for (int i = 0; i < side * side; i++) {
            int spot = (first + i) % (side * side);
            int cell = board.cellOrNowhere(
                    grid.x(home) + spot % side - HOME_RADIUS, grid.y(home) + spot / side - HOME_RADIUS);
            int distance = grid.manhattan(cell, home);
            boolean ours = distance < grid.manhattan(cell, image(board, home));
            if (distance >= 2 && distance <= HOME_RADIUS + 1 && ours && tryPile(game, cell, amount, flood)) {
                return;
            }
        }
    }

    private boolean tryPile(Game game, int cell, int amount, Flood flood) {
        if (!isOpenPair(game.board, cell)) {
            return false;
        }
        fillPair(game.board, cell, TRIAL);
        boolean fits = isConnected(game.board, flood) && hasAccess(game.board, cell, flood.scratch);
        fillPair(game.board, cell, Board.EMPTY);
        if (fits) {
            placePair(game, pile, cell, amount);
        }
        return fits;
    }

    /** A straight wall that stops short of units and homes, and is taken back if it cuts the map. */
    private void addWall(Board board, int home, Rng rng, Flood flood) {
        Grid grid = board.grid;
        int start = grid.cell(rng.below(width), rng.below(height));
        int direction = rng.below(4);
        int wanted = rng.between(2, Math.max(2, Math.min(width, height) / 2));
        int length = 0;
        for (int cell = start; length < wanted; cell = grid.neighbour(cell, direction)) {
            int room = Math.min(grid.manhattan(cell, home), grid.manhattan(cell, image(board, home)));
            if (!isOpenPair(board, cell) || room < HOME_RADIUS) {
                break;
            }
            fillPair(board, cell, Board.WALL);
            length++;
        }
        if (!isConnected(board, flood)) {
            for (int cell = start; length > 0; length--, cell = grid.neighbour(cell, direction)) {
                fillPair(board, cell, Board.EMPTY);
            }
        }
    }

    private static boolean isConnected(Board board, Flood flood) {
        int[] field = flood.scratch;
        Flood.markObstacles(board, field);
        flood.begin(field);
        boolean started = false;
        for (int cell = 0; cell < field.length; cell++) {
            if (field[cell] == Flood.UNREACHED) {
                if (started) {
                    return false;
                }
                flood.addSource(cell);
                flood.spread();
                started = true;
            }
        }
        for (int i = 0; i < board.count; i++) {
            if (!hasAccess(board, board.units.cell[board.list[i]], field)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasAccess(Board board, int cell, int[] field) {
        for (int direction = 0; direction < 4; direction++) {
            if (field[board.grid.neighbour(cell, direction)] != Flood.BLOCKED) {
                return true;
            }
        }
        return false;
    }

    private void placePair(Game game, UnitType type, int cell, int load) {
        boolean neutral = type == pile;
        game.place(game.nextId, type, neutral ? Units.NEUTRAL : 0, cell, type.hp(), load);
        game.place(game.nextId, type, neutral ? Units.NEUTRAL : 1, image(game.board, cell), type.hp(), load);
    }

    private void fillPair(Board board, int cell, int content) {
        board.occupant[cell] = content;
        board.occupant[image(board, cell)] = content;
    }

    private boolean isOpenPair(Board board, int cell) {
        return board.isOpen(cell) && cell != image(board, cell);
    }

    private int image(Board board, int cell) {
        return board.grid.cell(width - 1 - board.grid.x(cell), height - 1 - board.grid.y(cell));
    }
}
