package gridarena.microrts.survey;

import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;

/** What the types of a table are good for, judged by abilities and not by names. Any role may be null. */
public final class Roles {
    /** Keeps sums of prices far from overflow. */
    private static final int MAX_PRICE = 1000;

    public final UnitType worker;
    public final UnitType depot;
    public final UnitType barracks;
    /** Of the soldiers of the barracks: the longest range, and the strongest and the fastest of the rest. */
    public final UnitType shooter;
    public final UnitType brawler;
    public final UnitType runner;

    public Roles(UnitTable table) {
        UnitType gatherer = null;
        for (int id = table.size() - 1; id >= 0; id--) {
            gatherer = isWorker(table.get(id)) ? table.get(id) : gatherer;
        }
        worker = gatherer;
        UnitType store = null;
        UnitType trainer = null;
        for (int id = 0; id < table.size(); id++) {
            UnitType type = table.get(id);
            if (worker != null && worker.canProduce(id) && !type.canMove()) {
                store = store == null && type.isStockpile() ? type : store;
                trainer = trainer == null && trainsSoldiers(table, type) ? type : trainer;
            }
        }
        depot = store;
        barracks = trainer;
        UnitType farthest = null;
        UnitType strongest = null;
        UnitType fastest = null;
        for (int id = 0; id < table.size(); id++) {
            UnitType type = table.get(id);
            if (!isMobileSoldier(type) || barracks != null && !barracks.canProduce(id)) {
                continue;
            }
            if (type.attackRange() > 1) {
                farthest = farthest == null || type.attackRange() > farthest.attackRange() ? type : farthest;
            } else {
                strongest = strongest == null || might(type) > might(strongest) ? type : strongest;
                fastest = fastest == null || type.moveTime() < fastest.moveTime() ? type : fastest;
            }
        }
        shooter = farthest;
        brawler = strongest;
        runner = fastest;
    }

    public static boolean isWorker(UnitType type) {
        return type.canHarvest() && type.canMove();
    }

    public static boolean isMobileSoldier(UnitType type) {
        return type.isSoldier() && type.canMove();
    }

    public static int price(UnitType type) {
        return Math.max(1, Math.min(MAX_PRICE, type.cost()));
    }

    /** The mean damage of a blow, rounded down. */
    public static int damage(UnitType type) {
        return (type.minDamage() + type.maxDamage()) / 2;
    }

    /** Whether a shooter that stands its ground kills a charging unit of this type before it arrives. */
    public boolean shooterStops(UnitType type) {
        long shotsPerStep = Math.max(0, type.moveTime() - 1) / Math.max(1, shooter.attackTime());
        return (shooter.attackRange() - 1) * shotsPerStep * damage(shooter) >= type.hp();
    }

    private static double might(UnitType type) {
        return (double) type.hp() * damage(type) / Math.max(1, type.attackTime()) / price(type) / price(type);
    }

    private static boolean trainsSoldiers(UnitTable table, UnitType type) {
        for (int product : type.produces()) {
            if (isMobileSoldier(table.get(product))) {
                return true;
            }
        }
        return false;
    }
}
