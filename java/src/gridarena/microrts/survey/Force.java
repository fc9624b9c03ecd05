package gridarena.microrts.survey;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;
import java.util.Arrays;

/** What one player is known to have. */
public final class Force {
    public final Group mobile;
    public final Group buildings;
    /** By type ID: how many exist, and how many are being made. */
    private final int[] made;
    private final int[] coming;
    private final UnitTable table;

    public Force(UnitTable table, int capacity) {
        this.table = table;
        mobile = new Group(capacity);
        buildings = new Group(capacity);
        made = new int[table.size()];
        coming = new int[table.size()];
    }

    public void clear() {
        mobile.count = buildings.count = 0;
        Arrays.fill(made, 0);
        Arrays.fill(coming, 0);
    }

    public void add(Piece piece) {
        (piece.type.canMove() ? mobile : buildings).add(piece);
        made[piece.type.id()]++;
    }

    public void expect(int produce) {
        coming[Action.product(produce)]++;
    }

    public int made(UnitType type) {
        return type == null ? 0 : made[type.id()];
    }

    /** Counts those in production too. */
    public int planned(UnitType type) {
        return type == null ? 0 : made[type.id()] + coming[type.id()];
    }

    /** The cost of its soldiers. */
    public int armyCost() {
        int cost = 0;
        for (int id = 0; id < made.length; id++) {
            cost += table.get(id).isSoldier() ? made[id] * Roles.price(table.get(id)) : 0;
        }
        return cost;
    }

    /** Counts those in production too. */
    public int plannedArmyCost() {
        int cost = armyCost();
        for (int id = 0; id < made.length; id++) {
            cost += table.get(id).isSoldier() ? coming[id] * Roles.price(table.get(id)) : 0;
        }
        return cost;
    }
}
