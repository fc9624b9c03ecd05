package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;

/**
 * A row of features for each acting unit, in its player's frame. {@code features.py} names them, in
 * the order and with the bounds used here.
 */
final class UnitObserver extends RowObserver {
    private static final int ALLIES = 3;
    private static final int NEIGHBOUR_FEATURES = 17;
    private static final int DUEL_FEATURES = 5;
    private static final int WINDOW_RADIUS = 2;

    private final Routes routes;
    private final Grid grid;
    private final int[] found = new int[Nearest.COUNT];
    private SharedFeatures shared;
    /** The enemies that could fight the unit being written, on its cell or beside it. */
    private int[] hostiles;
    private int hostileCount;

    UnitObserver(Setup setup, SlotGroup side, int slot, UnitActions actionFormat) {
        super(side, slot, actionFormat);
        grid = setup.grid();
        routes = new Routes(grid);
    }

    @Override
    void writeShared(boolean newMap, Scratch scratch) {
        routes.update(view, player, newMap, scratch.flood);
        shared = scratch.shared;
        hostiles = scratch.units;
        shared.take(view, player);
        shared.write(view, player, row);
    }

    @Override
    void writeUnit(int unit, int[] enemies, int firstEnemy) {
        int here = view.units.cell[unit];
        writeSelf(unit);
        writeOffset(here, nearestOfType(here, SharedFeatures.NEUTRAL, SharedFeatures.RESOURCE), 12);
        for (int type = SharedFeatures.BASE; type <= SharedFeatures.BARRACKS; type++) {
            writeOffset(here, nearestOfType(here, SharedFeatures.OWN, type), 12);
            writeOffset(here, nearestOfType(here, SharedFeatures.ENEMY, type), 12);
        }
        writeOffset(here, shared.armyCentre, 12);
        writeRoutes(here);
        findHostiles(unit);
        writeDanger(unit, here, 0);
        for (int direction = 0; direction < 4; direction++) {
            int cell = grid.neighbour(here, UnitActions.turned(direction, player));
            writeDanger(unit, cell, view.units.type[unit].moveTime());
        }
        for (int rank = 0; rank < UnitActions.ENEMIES; rank++) {
            writeNeighbour(here, enemies[firstEnemy + rank]);
            writeDuel(unit, enemies[firstEnemy + rank]);
        }
        Nearest.find(view, unit, player, found, 0);
        for (int rank = 0; rank < ALLIES; rank++) {
            writeNeighbour(here, found[rank]);
        }
        writeWindow(here);
    }

    private void writeSelf(int unit) {
        Units units = view.units;
        int here = units.cell[unit];
        int older = 0;
        int nearerToPile = 0;
        int typeId = units.type[unit].id();
        int toPile = routes.distance(Routes.PILE, here);
        for (int i = 0; i < shared.owned[SharedFeatures.OWN][typeId]; i++) {
            int other = shared.members[SharedFeatures.OWN][typeId][i];
            // Sign bits, so that there is no branch. Being older settles a tie.
            int isOlder = units.id[other] - units.id[unit] >>> 31;
            older += isOlder;
            nearerToPile += (int) ((long) routes.distance(Routes.PILE, units.cell[other]) - toPile - isOlder >>> 63);
        }
        row.type(typeId);
        row.count(units.hp[unit], 10);
        row.count(units.load[unit], 1);
        row.count(SharedFeatures.ownX(view, player, here) * 16 / Math.max(1, view.width - 1), 16);
        row.count(SharedFeatures.ownY(view, player, here) * 16 / Math.max(1, view.height - 1), 16);
        writeRank(older);
        writeRank(nearerToPile);
        row.count(incomingDamage(here), 4);
    }

    private void writeRank(int rank) {
        row.count(rank, 8);
        row.flag(rank == 0);
        row.flag(rank == 1);
    }

    private void writeRoutes(int here) {
        for (int goal = 0; goal < Routes.GOALS; goal++) {
            int distance = routes.distanceFrom(grid, goal, here);
            row.count(distance, 32);
            row.count(6 - distance, 5);
            for (int direction = 0; direction < 4; direction++) {
                int next = routes.distance(goal, grid.neighbour(here, UnitActions.turned(direction, player)));
                row.signed(next < Flood.UNREACHED ? next - distance : 0, 1);
            }
        }
    }

    private void findHostiles(int unit) {
        Units units = view.units;
        hostileCount = 0;
        for (int i = 0; i < shared.fighterCount[SharedFeatures.ENEMY]; i++) {
            int enemy = shared.fighters[SharedFeatures.ENEMY][i];
            int reach = Math.max(units.type[enemy].attackRange() + 1, units.type[unit].attackRange());
            // Each of the two may first take a step.
            if (grid.within(units.cell[enemy], units.cell[unit], reach + 2)) {
                hostiles[hostileCount++] = enemy;
            }
        }
    }

    /** What would await the unit on a cell that it reaches in {@code arrival} ticks. */
    private void writeDanger(int unit, int cell, int arrival) {
        Units units = view.units;
        int before = 0;
        int together = 0;
        int after = 0;
        int oneStepAway = 0;
        int damage = 0;
        int targets = 0;
        for (int i = 0; i < hostileCount; i++) {
            int enemy = hostiles[i];
            UnitType type = units.type[enemy];
            int there = view.nextCell(enemy);
            if (grid.within(there, cell, type.attackRange())) {
                int ready = view.ticksLeft(enemy);
                before += ready < arrival ? 1 : 0;
                together += ready == arrival ? 1 : 0;
                after += ready > arrival ? 1 : 0;
                damage += ready <= arrival ? type.maxDamage() : 0;
            } else if (grid.within(there, cell, type.attackRange() + 1)) {
                oneStepAway++;
            }
            targets += units.type[unit].canAttack() && grid.within(there, cell, units.type[unit].attackRange()) ? 1 : 0;
        }
        row.count(before, 2);
        row.count(together, 2);
        row.count(after, 2);
        row.count(oneStepAway, 2);
        row.flag(damage >= units.hp[unit]);
        row.count(targets, 2);
    }

    private void writeNeighbour(int here, int other) {
        if (other == Units.NONE) {
            row.zeros(NEIGHBOUR_FEATURES);
            return;
        }
        Units units = view.units;
        int there = units.cell[other];
        int kind = Action.kind(units.action[other]);
        row.count(16 - grid.manhattan(here, there), 15);
        writeOffset(here, there, 5);
        row.type(units.type[other].id());
        row.count(units.hp[other], 10);
        row.flag(kind == Action.MOVE);
        row.flag(kind == Action.ATTACK);
        row.flag(kind == Action.HARVEST || kind == Action.RETURN);
        row.flag(kind == Action.PRODUCE);
        row.count(view.ticksLeft(other), 12);
        writeOffset(there, view.nextCell(other), 1);
    }

    private void writeDuel(int unit, int enemy) {
        if (enemy == Units.NONE) {
            row.zeros(DUEL_FEATURES);
            return;
        }
        Units units = view.units;
        UnitType type = units.type[unit];
        int action = units.action[enemy];
        boolean inRange = type.canAttack() && Legal.isTarget(view, unit, enemy);
        boolean escapes = Action.kind(action) == Action.MOVE && view.ticksLeft(enemy) <= type.attackTime();
        row.flag(inRange);
        row.flag(inRange && !escapes);
        row.flag(type.canAttack() && type.minDamage() >= units.hp[enemy]);
        row.flag(incomingDamage(units.cell[enemy]) >= units.hp[enemy]);
        row.flag(action == Action.attack(units.cell[unit]));
    }

    private void writeWindow(int here) {
        int turn = 1 - 2 * player;
        for (int dy = -WINDOW_RADIUS; dy <= WINDOW_RADIUS; dy++) {
            for (int dx = -WINDOW_RADIUS; dx <= WINDOW_RADIUS; dx++) {
                if (dx == 0 && dy == 0) {
                    continue;
                }
                int cell = view.cellOrNowhere(grid.x(here) + turn * dx, grid.y(here) + turn * dy);
                int other = view.occupant[cell];
                // The flags are wall, neutral, own, enemy and claimed. No branch: the board is too random.
                int owner = view.units.owner[Math.max(0, other)];
                int unitFlag = 2 << (1 + (owner ^ player) & ~(owner >> 31)) & ~(other >> 31);
                row.flags(other - Board.EMPTY >>> 31 | unitFlag | (view.claimed[cell] ? 16 : 0), 5);
            }
        }
    }

    private void writeOffset(int from, int to, int most) {
        int turn = to == Grid.NOWHERE ? 0 : 1 - 2 * player;
        row.signed(turn * (grid.x(to) - grid.x(from)), most);
        row.signed(turn * (grid.y(to) - grid.y(from)), most);
    }

    private int nearestOfType(int here, int side, int typeId) {
        int nearest = Grid.NOWHERE;
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < shared.owned[side][typeId]; i++) {
            int cell = view.units.cell[shared.members[side][typeId][i]];
            int distance = grid.manhattan(here, cell);
            nearest = distance < least ? cell : nearest;
            least = Math.min(least, distance);
        }
        return nearest;
    }

    /** The least damage that attacks under way will deal on a cell. */
    private int incomingDamage(int cell) {
        int damage = 0;
        for (int i = 0; i < shared.strikerCount; i++) {
            int unit = shared.strikers[i];
            damage += view.units.action[unit] == Action.attack(cell) ? view.units.type[unit].minDamage() : 0;
        }
        return damage;
    }
}
