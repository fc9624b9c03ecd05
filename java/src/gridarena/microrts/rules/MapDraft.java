package gridarena.microrts.rules;

/**
 * A random map in the making, which stays fair and connected.
 *
 * <p>Everything is added together with its image, so both players face the same map. An obstacle is
 * added only if all open cells stay connected and every pile and building can still be reached. The
 * one exception is a barrier, which comes last.
 */
final class MapDraft {
    enum Symmetry { HALF_TURN, LEFT_RIGHT, TOP_BOTTOM }

    static final int TRIES = 40;
    private static final int HOME_RADIUS = 3;
    private static final int MAX_GATES = 5;
    /** Stands for an obstacle while the search tests its cell. */
    private static final int TRIAL = Board.WALL;

    private final Game game;
    private final Board board;
    private final Grid grid;
    private final Symmetry symmetry;
    private final Rng rng;
    private final Flood flood;

    /** The game must have been cleared to the map's size. */
    MapDraft(Game game, Symmetry symmetry, Rng rng, Flood flood) {
        this.game = game;
        this.symmetry = symmetry;
        this.rng = rng;
        this.flood = flood;
        board = game.board;
        grid = board.grid;
    }

    int anyCell() {
        return grid.cell(rng.below(board.width), rng.below(board.height));
    }

    /** A cell off the edge that lies at least so far from its image. */
    int chooseHome(int leastDistance) {
        for (int i = 0; i < TRIES; i++) {
            int cell = grid.cell(rng.between(1, board.width - 2), rng.between(1, board.height - 2));
            if (grid.manhattan(cell, image(cell)) >= leastDistance) {
                return cell;
            }
        }
        return grid.cell(1, 1);
    }

    boolean isOnSideOf(int home, int cell) {
        return grid.manhattan(cell, home) < grid.manhattan(cell, image(home));
    }

    /** Tries the cells two to four steps from a Base in turn, from a random one on. Tells whether one fitted. */
    boolean addNear(int home, UnitType type, int load) {
        int side = 2 * HOME_RADIUS + 1;
        int first = rng.below(side * side);
        for (int i = 0; i < side * side; i++) {
            int spot = (first + i) % (side * side);
            int cell = board.cellOrNowhere(
                    grid.x(home) + spot % side - HOME_RADIUS, grid.y(home) + spot / side - HOME_RADIUS);
            int distance = grid.manhattan(cell, home);
            if (distance >= 2 && distance <= HOME_RADIUS + 1 && isOnSideOf(home, cell) && add(cell, type, load)) {
                return true;
            }
        }
        return false;
    }

    /** As many of them as there is room for next to the cell. */
    void addBeside(int home, UnitType type, int fewest, int most) {
        int facing = rng.below(4);
        for (int turn = 0, left = rng.between(fewest, most); turn < 4 && left > 0; turn++) {
            int cell = grid.neighbour(home, (facing + turn) % 4);
            if (isOpenPair(cell)) {
                place(cell, type, 0);
                left--;
            }
        }
    }

    /** Tells whether it fitted. */
    boolean add(int cell, UnitType type, int load) {
        if (!isOpenPair(cell)) {
            return false;
        }
        fill(cell, TRIAL);
        boolean fits = isConnected() && hasAccess(cell);
        fill(cell, Board.EMPTY);
        if (fits) {
            place(cell, type, load);
        }
        return fits;
    }

    /** For player 0, with no checks. */
    void place(int cell, UnitType type, int load) {
        boolean neutral = type.isResource();
        game.place(game.nextId, type, neutral ? Units.NEUTRAL : 0, cell, type.hp(), load);
        if (image(cell) != cell) {
            game.place(game.nextId, type, neutral ? Units.NEUTRAL : 1, image(cell), type.hp(), load);
        }
    }

    /** A straight wall that stops short of units and homes, and is taken back if it cuts the map. */
    void addWall(int home, int longest) {
        int start = anyCell();
        int direction = rng.below(4);
        int wanted = rng.between(2, Math.max(2, longest));
        int length = 0;
        for (int cell = start; length < wanted; cell = grid.neighbour(cell, direction)) {
            int room = Math.min(grid.manhattan(cell, home), grid.manhattan(cell, image(home)));
            if (!isOpenPair(cell) || room < HOME_RADIUS) {
                break;
            }
            fill(cell, Board.WALL);
            length++;
        }
        if (!isConnected()) {
            for (int cell = start; length > 0; length--, cell = grid.neighbour(cell, direction)) {
                fill(cell, Board.EMPTY);
            }
        }
    }

    /** A wall down the middle, with piles in it that must be mined to get across. Tells whether it fitted. */
    boolean addBarrier(int home, UnitType pile, int load) {
        boolean upright = symmetry != Symmetry.TOP_BOTTOM;
        int length = upright ? board.height : board.width;
        int[] line = new int[symmetry == Symmetry.HALF_TURN ? (length + 1) / 2 : length];
        for (int i = 0; i < line.length; i++) {
            line[i] = upright ? grid.cell(board.width / 2, i) : grid.cell(i, board.height / 2);
            int room = Math.min(grid.manhattan(line[i], home), grid.manhattan(line[i], image(home)));
            if (!board.isOpen(line[i]) || room < 2) {
                return false;
            }
        }
        for (int cell : line) {
            fill(cell, Board.WALL);
        }
        Flood.markObstacles(board, flood.scratch);
        boolean fits = allHaveAccess();
        int gates = fits ? Math.min(line.length, rng.between(1, MAX_GATES)) : line.length;
        int first = rng.below(line.length - gates + 1);
        for (int i = first; i < first + gates; i++) {
            fill(line[i], Board.EMPTY);
            if (fits) {
                place(line[i], pile, load);
            }
        }
        return fits;
    }

    private boolean isConnected() {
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
        return allHaveAccess();
    }

    private boolean allHaveAccess() {
        for (int i = 0; i < board.count; i++) {
            if (!hasAccess(board.units.cell[board.list[i]])) {
                return false;
            }
        }
        return true;
    }

    /** By the field that the last search has left. */
    private boolean hasAccess(int cell) {
        for (int direction = 0; direction < 4; direction++) {
            if (flood.scratch[grid.neighbour(cell, direction)] != Flood.BLOCKED) {
                return true;
            }
        }
        return false;
    }

    private void fill(int cell, int content) {
        board.occupant[cell] = content;
        board.occupant[image(cell)] = content;
    }

    private boolean isOpenPair(int cell) {
        return board.isOpen(cell) && cell != image(cell);
    }

    private int image(int cell) {
        return grid.cell(
                symmetry == Symmetry.TOP_BOTTOM ? grid.x(cell) : board.width - 1 - grid.x(cell),
                symmetry == Symmetry.LEFT_RIGHT ? grid.y(cell) : board.height - 1 - grid.y(cell));
    }
}
