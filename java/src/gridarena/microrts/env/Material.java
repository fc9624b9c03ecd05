package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;

/** What a player's possessions are worth, in resources. Spending stock on units gains a little. */
final class Material {
    private static final double STOCK = 0.8;
    private static final double LOAD = 0.4;
    private static final double SOLDIER = 1.5;
    private static final double NEARLY_DEAD = 0.4;

    private Material() {}

    static double of(Board board, int player) {
        Units units = board.units;
        double total = STOCK * board.stock[player];
        for (int i = 0; i < board.ownedCount[player]; i++) {
            int unit = board.owned[player][i];
            UnitType type = units.type[unit];
            double health = NEARLY_DEAD + (1 - NEARLY_DEAD) * units.hp[unit] / type.hp();
            total += type.cost() * (type.isSoldier() ? SOLDIER : 1) * health + LOAD * units.load[unit];
        }
        return total;
    }

    /** Player 0's lead. */
    static double balance(Board board) {
        return of(board, 0) - of(board, 1);
    }
}
