package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;
import java.util.Arrays;

/** What one player is known to have. */
final class Force {
    final Group mobile;
    final Group buildings;
    /** By type ID: how many exist, and how many are being made. */
    private final int[] made;
    private final int[] coming;
    private final UnitTable table;

    Force(UnitTable table, int capacity) {
        this.table = table;
        mobile = new Group(capacity);
        buildings = new Group(capacity);
        made = new int[table.size()];
        coming = new int[table.size()];
    }

    void clear() {
        mobile.count = buildings.count = 0;
        Arrays.fill(made, 0);
        Arrays.fill(coming, 0);
    }

    void add(Piece piece) {
        (piece.type.canMove() ? mobile : buildings).add(piece);
        made[piece.type.id()]++;
    }

    void expect(int produce) {
        coming[Action.product(produce)]++;
    }

    int made(UnitType type) {
        return type == null ? 0 : made[type.id()];
    }

    /** Counts those in production too. */
    int planned(UnitType type) {
        return type == null ? 0 : made[type.id()] + coming[type.id()];
    }

    /** The cost of its soldiers. */
    int armyCost() {
        int cost = 0;
        for (int id = 0; id < made.length; id++) {
            cost += table.get(id).isSoldier() ? made[id] * Roles.price(table.get(id)) : 0;
        }
        return cost;
    }

    /** Counts those in production too. */
    int plannedArmyCost() {
        int cost = armyCost();
        for (int id = 0; id < made.length; id++) {
            cost += table.get(id).isSoldier() ? coming[id] * Roles.price(table.get(id)) : 0;
        }
        return cost;
    }
}
