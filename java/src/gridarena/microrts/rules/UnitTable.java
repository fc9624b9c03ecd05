package gridarena.microrts.rules;

/** The unit types of a game and its conflict strategy. Immutable, and shared between games. */
public final class UnitTable {
    public static final int CANCEL_BOTH = 1;
    public static final int CANCEL_RANDOM = 2;

    public final int conflictStrategy;
    private final UnitType[] types;
    private final int[] leastCosts;

    public UnitTable(UnitType[] types, int conflictStrategy) {
        this.types = types.clone();
        this.conflictStrategy = conflictStrategy;
        leastCosts = new int[types.length];
        for (UnitType maker : types) {
            int least = Integer.MAX_VALUE;
            for (int product : maker.produces()) {
                least = Math.min(least, types[product].cost());
            }
            leastCosts[maker.id()] = least;
        }
    }

    /** The cost of a type's cheapest product, or more than any stock if it makes nothing. */
    int leastCost(UnitType maker) {
        return leastCosts[maker.id()];
    }

    public int size() {
        return types.length;
    }

    public UnitType get(int id) {
        return types[id];
    }

    public UnitType named(String name) {
        for (UnitType type : types) {
            if (type.name().equals(name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("the unit table has no type named " + name);
    }

    /** How many ticks an action takes, legal or not. */
    public int duration(UnitType actor, int action) {
        return switch (Action.kind(action)) {
            case Action.WAIT -> Action.ticks(action);
            case Action.MOVE, Action.RETURN -> actor.moveTime();
            case Action.HARVEST -> actor.harvestTime();
            case Action.PRODUCE -> types[Action.product(action)].produceTime();
            default -> actor.attackTime();
        };
    }

    /** The stock that an action claims. */
    public int cost(int action) {
        return Action.kind(action) == Action.PRODUCE ? types[Action.product(action)].cost() : 0;
    }
}
