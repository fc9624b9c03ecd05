package gridarena.microrts.rules;

import java.util.stream.IntStream;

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

    /**
     * The bit of each trait of an occupant. They lie four apart, so that shifting each neighbour's
     * traits by its direction gives a set of directions for every trait at once, with no branch.
     */
    static final int OPEN = 0;
    private static final int PILE = 4;
    private static final int DEPOT_OF_PLAYER_0 = 8;
    private static final int UNIT_OF_PLAYER_0 = 16;

    private Legal() {}

    static int traits(UnitType type, int owner) {
        int traits = type.isResource() ? 1 << PILE : 0;
        if (owner != Units.NEUTRAL) {
            traits |= (1 << UNIT_OF_PLAYER_0 | (type.isStockpile() ? 1 << DEPOT_OF_PLAYER_0 : 0)) << 4 * owner;
        }
        return traits;
    }

    /** With {@code strict}, leaves out what would run into a claim on a cell or on the stock. */
    public static long options(Board board, int unit, boolean strict) {
        Units units = board.units;
        UnitType type = units.type[unit];
        int player = units.owner[unit];
        int funds = board.stock[player] - (strict ? board.committed[player] : 0);
        boolean canPay = funds >= board.table.leastCost(type);
        if (!(canPay | type.canMove() | type.canHarvest() | type.canAttack())) {
            // A building that cannot pay is asked on every tick.
            return ONLY_WAIT;
        }
        int cell = units.cell[unit];
        int stride = board.grid.stride;
        int around = traitsAt(board, cell - stride) << Grid.UP | traitsAt(board, cell + 1) << Grid.RIGHT
                | traitsAt(board, cell + stride) << Grid.DOWN | traitsAt(board, cell - 1) << Grid.LEFT;
        int open = around >> OPEN & 15;
        for (int direction = 0; strict && direction < 4; direction++) {
            open &= board.claimed[board.grid.neighbour(cell, direction)] ? ~(1 << direction) : 15;
        }
        long options = ONLY_WAIT;
        if (type.canMove()) {
            options |= directed(Action.MOVE, open);
        }
        if (type.canHarvest()) {
            int loaded = -units.load[unit] >> 31;
            options |= directed(Action.HARVEST, around >> PILE & 15 & ~loaded)
                    | directed(Action.RETURN, around >> DEPOT_OF_PLAYER_0 + 4 * player & 15 & loaded);
        }
        int enemies = around >> UNIT_OF_PLAYER_0 + 4 * (1 - player) & 15;
        if (type.attackRange() == 1 ? enemies != 0 && type.canAttack() : type.canAttack() && hasTarget(board, unit)) {
            options |= 1L << Action.ATTACK;
        }
        if (canPay && open != 0) {
            options |= directed(Action.PRODUCE, open);
            for (int product : type.produces()) {
                options |= board.table.get(product).cost() <= funds ? 1L << FIRST_PRODUCT + product : 0;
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
        int other = board.occupant[board.aim(unit, action)];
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

    /**
     * Every legal action but waiting of the unit on a cell, which a player must own, as {@link
     * Action#save} writes them. It allocates, so it is for people and not for steps.
     */
    public static int[] list(Board board, int x, int y) {
        int unit = board.occupant[board.grid.cell(x, y)];
        IntStream.Builder candidates = IntStream.builder();
        for (int direction = 0; direction < 4; direction++) {
            for (int kind = Action.MOVE; kind <= Action.RETURN; kind++) {
                candidates.add(Action.toward(kind, direction));
            }
            for (int product : board.units.type[unit].produces()) {
                candidates.add(Action.produce(direction, product));
            }
        }
        for (int i = 0; i < board.count; i++) {
            candidates.add(Action.attack(board.units.cell[board.list[i]]));
        }
        Tape out = new Tape();
        candidates.build().filter(action -> allows(board, unit, action))
                .forEach(action -> Action.save(action, board.grid, out));
        return out.toArray();
    }

    static boolean canHarvest(Units units, int unit, int pile) {
        return units.type[unit].canHarvest() && units.load[unit] == 0 && units.type[pile].isResource();
    }

    private static boolean canReturn(Units units, int unit, int depot) {
        return units.type[unit].canHarvest() && units.load[unit] > 0
                && units.type[depot].isStockpile() && units.owner[depot] == units.owner[unit];
    }

    private static boolean hasTarget(Board board, int unit) {
        Units units = board.units;
        int enemy = 1 - units.owner[unit];
        for (int i = 0; i < board.ownedCount[enemy]; i++) {
            if (board.grid.within(units.cell[unit], units.cell[board.owned[enemy][i]], units.type[unit].attackRange())) {
                return true;
            }
        }
        return false;
    }

    private static int firstBit(int kind) {
        return FIRST_DIRECTION + 4 * (kind - Action.MOVE);
    }

    private static long directed(int kind, int directions) {
        long any = directions + 15 >> 4;
        return any << kind | (long) directions << firstBit(kind);
    }

    private static int traitsAt(Board board, int cell) {
        return board.units.traits[board.occupant[cell] - Board.WALL];
    }
}
