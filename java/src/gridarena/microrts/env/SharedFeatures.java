package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/** A count of one player's view, and the per-unit observation's features that all rows share. */
final class SharedFeatures {
    /** The per-unit observation knows the seven standard types, by ID. */
    static final int TYPES = 7;
    static final int RESOURCE = 0;
    static final int BASE = 1;
    static final int BARRACKS = 2;
    static final int WORKER = 3;
    static final int OWN = 0;
    static final int ENEMY = 1;
    static final int NEUTRAL = 2;

    private static final int ZONES = 4;
    private static final int ALARM_RADIUS = 5;

    /** By side and type: how many units there are, and those units, oldest first. */
    final int[][] owned = new int[3][TYPES];
    final int[][][] members;
    /** By side: the units that can attack. */
    final int[][] fighters;
    final int[] fighterCount = new int[2];
    /** The units of either player that have an attack under way. */
    final int[] strikers;
    int strikerCount;
    /** The mean position of the own units that can attack, or NOWHERE. */
    int armyCentre;

    private final int[][] inProduction = new int[2][TYPES];
    private final int[][] strength = new int[2][ZONES * ZONES];
    private final int[] baseHp = new int[2];
    private final int[] carried = new int[2];
    private final int[] barracksTicks = new int[2];
    private int resourcesLeft;

    SharedFeatures(Setup setup) {
        members = new int[3][TYPES][setup.maxUnits()];
        fighters = new int[2][setup.maxUnits()];
        strikers = new int[setup.maxUnits()];
    }

    void take(Board view, int player) {
        strikerCount = resourcesLeft = 0;
        Arrays.fill(owned[NEUTRAL], 0);
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            if (view.units.owner[unit] == Units.NEUTRAL) {
                resourcesLeft += Math.min(view.units.load[unit], 1000);
                enrol(view, unit, NEUTRAL);
            }
        }
        takeSide(view, player, OWN);
        takeSide(view, player, ENEMY);
        armyCentre = fighterCount[OWN] == 0 ? Grid.NOWHERE : centreOfFighters(view, player);
    }

    void write(Board view, int player, FeatureRow row) {
        row.count(view.time / 32, 125);
        row.flag(player == 1);
        row.count(view.width / 2, 32);
        row.count(view.height / 2, 32);
        row.count(resourcesLeft / 4, 32);
        double ownMaterial = Material.of(view, player);
        double enemyMaterial = Material.of(view, 1 - player);
        row.signed((int) (ownMaterial - enemyMaterial), 24);
        writeSide(view, player, OWN, ownMaterial, row);
        writeSide(view, 1 - player, ENEMY, enemyMaterial, row);
    }

    /** Coordinates in a player's frame, which for player 1 is turned by 180°. */
    static int ownX(Board view, int player, int cell) {
        return player == 0 ? view.grid.x(cell) : view.width - 1 - view.grid.x(cell);
    }

    static int ownY(Board view, int player, int cell) {
        return player == 0 ? view.grid.y(cell) : view.height - 1 - view.grid.y(cell);
    }

    private static int strength(UnitType type) {
        return type.isSoldier() ? 3 : 1;
    }

    private void takeSide(Board view, int player, int side) {
        Arrays.fill(owned[side], 0);
        Arrays.fill(inProduction[side], 0);
        Arrays.fill(strength[side], 0);
        baseHp[side] = carried[side] = barracksTicks[side] = fighterCount[side] = 0;
        Units units = view.units;
        for (int i = 0; i < view.ownedCount[player ^ side]; i++) {
            int unit = view.owned[player ^ side][i];
            enrol(view, unit, side);
            tally(view, unit, side);
            if (units.type[unit].canAttack()) {
                int x = ownX(view, player, units.cell[unit]);
                int y = ownY(view, player, units.cell[unit]);
                strength[side][y * ZONES / view.height * ZONES + x * ZONES / view.width] += strength(units.type[unit]);
                fighters[side][fighterCount[side]++] = unit;
            }
            if (Action.kind(units.action[unit]) == Action.ATTACK) {
                strikers[strikerCount++] = unit;
            }
        }
    }

    private int centreOfFighters(Board view, int player) {
        int army = fighterCount[OWN];
        int sumX = 0;
        int sumY = 0;
        for (int i = 0; i < army; i++) {
            sumX += ownX(view, player, view.units.cell[fighters[OWN][i]]);
            sumY += ownY(view, player, view.units.cell[fighters[OWN][i]]);
        }
        // Rounded in the player's own frame, so that both seats round the same way.
        int mean = view.grid.cell((sumX + army / 2) / army, (sumY + army / 2) / army);
        return view.grid.cell(ownX(view, player, mean), ownY(view, player, mean));
    }

    private void enrol(Board view, int unit, int side) {
        int typeId = view.units.type[unit].id();
        members[side][typeId][owned[side][typeId]++] = unit;
    }

    private void tally(Board view, int unit, int side) {
        Units units = view.units;
        int typeId = units.type[unit].id();
        carried[side] += Math.min(units.load[unit], 1000);
        baseHp[side] += typeId == BASE ? Math.min(units.hp[unit], 1000) : 0;
        if (Action.kind(units.action[unit]) == Action.PRODUCE) {
            int product = Action.product(units.action[unit]);
            inProduction[side][product]++;
            if (product == BARRACKS) {
                barracksTicks[side] = Math.max(barracksTicks[side], view.ticksLeft(unit));
            }
        }
    }

    private void writeSide(Board view, int owner, int side, double material, FeatureRow row) {
        int funds = view.stock[owner] - view.committed[owner];
        row.count(view.stock[owner], 32);
        row.count(funds, 10);
        row.count(carried[side], 4);
        row.count((int) (material / 2), 32);
        row.count(baseHp[side], 10);
        row.count((barracksTicks[side] + 15) / 16, 13);
        for (int id = 1; id < TYPES; id++) {
            row.count(owned[side][id], id < WORKER ? 2 : id == WORKER ? 10 : 6);
        }
        for (int id = 1; id < TYPES; id++) {
            row.count(inProduction[side][id], 2);
        }
        writeThreatToBases(view, side, row);
        for (int zone : strength[side]) {
            row.count(zone, 8);
        }
    }

    private void writeThreatToBases(Board view, int side, FeatureRow row) {
        Units units = view.units;
        int least = Integer.MAX_VALUE;
        int near = 0;
        for (int i = 0; i < owned[side][BASE]; i++) {
            int base = members[side][BASE][i];
            for (int j = 0; j < fighterCount[1 - side]; j++) {
                int raider = fighters[1 - side][j];
                int distance = view.grid.manhattan(units.cell[base], units.cell[raider]);
                least = Math.min(least, distance);
                near += distance <= ALARM_RADIUS ? strength(units.type[raider]) : 0;
            }
        }
        row.count(16 - least, 16);
        row.count(near, 8);
    }
}
