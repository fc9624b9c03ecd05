package gridarena.microrts.rules;

/**
 * Which actions are legal.
 *
 * <p>A unit's options are a set of bits, laid out like the start of a row of the grid mask: six
 * kinds; four directions each for move, harvest, return and produce; then one bit for each product.
 * Attack targets are not among them.
 */
public final class Legal {
    public static final long ONLY_WAIT = 1L << Action.WAIT;
    public static final int FIRST_DIRECTION = 6;
    public static final int FIRST_PRODUCT = 22;

    private Legal() {}

    /** With {@code strict}, leaves out what would run into a claim on a cell or on the stock. */
    public static long options(Board board, int unit, boolean strict) {
        Units units = board.units;
        UnitType type = units.type[unit];
        int player = units.owner[unit];
        int open = 0;
        int harvests = 0;
        int returns = 0;
        boolean attacks = false;
        for (int direction = 0; direction < 4; direction++) {
            int cell = board.grid.neighbour(units.cell[unit], direction);
            int other = board.occupant[cell];
            if (other == Board.EMPTY) {
                open |= strict && board.claimed[cell] ? 0 : 1 << direction;
            } else if (other >= 0) {
                harvests |= canHarvest(units, unit, other) ? 1 << direction : 0;
                returns |= canReturn(units, unit, other) ? 1 << direction : 0;
                attacks |= units.owner[other] == 1 - player;
            }
        }
        long options = ONLY_WAIT
                | directed(Action.MOVE, type.canMove() ? open : 0)
                | directed(Action.HARVEST, harvests)
                | directed(Action.RETURN, returns);
        if (type.canAttack() && (type.attackRange() == 1 ? attacks : hasTarget(board, unit))) {
            options |= 1L << Action.ATTACK;
        }
        if (open != 0) {
            int funds = board.stock[player] - (strict ? board.committed[player] : 0);
            for (int product : type.produces()) {
                if (board.table.get(product).cost() <= funds) {
                    options |= directed(Action.PRODUCE, open) | 1L << FIRST_PRODUCT + product;
                }
            }
        }
        return options;
    }

    public static boolean has(long options, int kind) {
        return (options >> kind & 1) != 0;
    }

    /** The legal directions of a move, harvest, return or produce, as four bits. */
    public static int directions(long options, int kind) {
        return (int) (options >> firstBit(kind)) & 15;
    }

    /** The types that can be produced, a bit for each ID. */
    public static long products(long options) {
        return options >>> FIRST_PRODUCT;
    }

    /** Whether the other unit is an enemy within the attack range of this one. */
    public static boolean isTarget(Board board, int unit, int other) {
        Units units = board.units;
        return units.owner[other] == 1 - units.owner[unit]
                && board.grid.within(units.cell[unit], units.cell[other], units.type[unit].attackRange());
    }

    public static boolean allows(Board board, int unit, int action) {
        int kind = Action.kind(action);
        if (kind == Action.WAIT) {
            return true;
        }
        Units units = board.units;
        UnitType type = units.type[unit];
        int other = board.occupant[
                kind == Action.ATTACK ? Action.target(action) : board.destination(unit, action)];
        return switch (kind) {
            case Action.MOVE -> type.canMove() && other == Board.EMPTY;
            case Action.HARVEST -> other >= 0 && canHarvest(units, unit, other);
            case Action.RETURN -> other >= 0 && canReturn(units, unit, other);
            case Action.PRODUCE -> other == Board.EMPTY
                    && type.canProduce(Action.product(action))
                    && board.table.cost(action) <= board.stock[units.owner[unit]];
            default -> type.canAttack() && other >= 0 && isTarget(board, unit, other);
        };
    }

    static boolean canHarvest(Units units, int unit, int pile) {
        return units.type[unit].canHarvest() && units.load[unit] == 0 && units.type[pile].isResource();
    }

    private static boolean canReturn(Units units, int unit, int depot) {
        return units.type[unit].canHarvest() && units.load[unit] > 0
                && units.type[depot].isStockpile() && units.owner[depot] == units.owner[unit];
    }

    private static boolean hasTarget(Board board, int unit) {
        for (int i = 0; i < board.count; i++) {
            if (isTarget(board, unit, board.list[i])) {
                return true;
            }
        }
        return false;
    }

    private static int firstBit(int kind) {
        return FIRST_DIRECTION + 4 * (kind - Action.MOVE);
    }

    private static long directed(int kind, int directions) {
        return directions == 0 ? 0 : 1L << kind | (long) directions << firstBit(kind);
    }
}
