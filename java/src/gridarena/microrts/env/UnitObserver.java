package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.Flood;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import java.nio.ByteBuffer;

/**
 * A row of features for each acting unit, in its player's frame. {@code features.py} names them, in
 * the order and with the bounds used here.
 */
final class UnitObserver implements Observer {
    private static final int ALLIES = 3;
    private static final int NEIGHBOUR_FEATURES = 17;
    private static final int DUEL_FEATURES = 5;
    private static final int WINDOW_RADIUS = 2;

    private final UnitActions actionFormat;
    private final Routes routes;
    private final Grid grid;
    private final ByteBuffer buffer;
    private final int start;
    private final byte[] blank;
    private final int[] found = new int[UnitActions.ENEMIES];
    private int shownRows;
    private Board view;
    private int player;
    private FeatureRow row;

    UnitObserver(Setup setup, SlotGroup side, int slot, UnitActions actionFormat) {
        this.actionFormat = actionFormat;
        grid = setup.grid();
        routes = new Routes(grid);
        buffer = side.buffers().observations();
        start = slot * side.encoding().observationBytes();
        blank = new byte[side.encoding().observationBytes() / side.encoding().rows()];
    }

    @Override
    public void write(Board board, int viewer, Changes changes, Scratch scratch) {
        view = board;
        player = viewer;
        row = scratch.row;
        routes.update(view, player, changes.everything(), scratch.flood);
        scratch.shared.take(view, player);
        row.length = 0;
        scratch.shared.write(view, player, row);
        int shared = row.length;
        // With no actor the first row shows the oldest unit, so that a critic can value any state.
        int rows = Math.max(1, actionFormat.count);
        for (int i = 0; i < rows; i++) {
            row.length = shared;
            int unit = actionFormat.count > 0 ? actionFormat.actors[i] : oldestOwnUnit();
            if (unit == Units.NONE) {
                row.zeros(blank.length - shared);
            } else if (actionFormat.count > 0) {
                writeUnit(unit, actionFormat.enemies, i * UnitActions.ENEMIES, scratch.shared);
            } else {
                Nearest.find(view, unit, 1 - player, UnitActions.ENEMIES, found, 0);
                writeUnit(unit, found, 0, scratch.shared);
            }
            if (row.length != blank.length) {
                throw new IllegalStateException("wrote " + row.length + " features of " + blank.length);
            }
            buffer.put(start + i * blank.length, row.values, 0, row.length);
        }
        for (int i = rows; i < shownRows; i++) {
            buffer.put(start + i * blank.length, blank);
        }
        shownRows = rows;
    }

    private int oldestOwnUnit() {
        for (int i = 0; i < view.count; i++) {
            if (view.units.owner[view.list[i]] == player) {
                return view.list[i];
            }
        }
        return Units.NONE;
    }

    private void writeUnit(int unit, int[] enemies, int firstEnemy, SharedFeatures shared) {
        int here = view.units.cell[unit];
        writeSelf(unit);
        writeOffset(here, nearestOfType(here, Units.NEUTRAL, SharedFeatures.RESOURCE), 12);
        for (int type = SharedFeatures.BASE; type <= SharedFeatures.BARRACKS; type++) {
            writeOffset(here, nearestOfType(here, player, type), 12);
            writeOffset(here, nearestOfType(here, 1 - player, type), 12);
        }
        writeOffset(here, shared.armyCentre, 12);
        writeRoutes(here);
        writeDanger(unit, here, 0, shared);
        for (int direction = 0; direction < 4; direction++) {
            int cell = grid.neighbour(here, UnitActions.turned(direction, player));
            writeDanger(unit, cell, view.units.type[unit].moveTime(), shared);
        }
        for (int rank = 0; rank < UnitActions.ENEMIES; rank++) {
            writeNeighbour(here, enemies[firstEnemy + rank]);
            writeDuel(unit, enemies[firstEnemy + rank]);
        }
        Nearest.find(view, unit, player, ALLIES, found, 0);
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
        for (int i = 0; i < view.count; i++) {
            int other = view.list[i];
            if (other != unit && units.owner[other] == player && units.type[other] == units.type[unit]) {
                boolean isOlder = units.id[other] < units.id[unit];
                int lead = Integer.compare(
                        routes.distance(Routes.PILE, here), routes.distance(Routes.PILE, units.cell[other]));
                older += isOlder ? 1 : 0;
                nearerToPile += lead > 0 || lead == 0 && isOlder ? 1 : 0;
            }
        }
        row.type(units.type[unit].id());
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

    /** What would await the unit on a cell that it reaches in {@code arrival} ticks. */
    private void writeDanger(int unit, int cell, int arrival, SharedFeatures shared) {
        Units units = view.units;
        int before = 0;
        int together = 0;
        int after = 0;
        int oneStepAway = 0;
        int damage = 0;
        int targets = 0;
        for (int i = 0; i < shared.hostileCount; i++) {
            int enemy = shared.hostiles[i];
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
                int owner = other < 0 ? Board.WALL : view.units.owner[other];
                row.flag(other == Board.WALL);
                row.flag(owner == Units.NEUTRAL);
                row.flag(owner == player);
                row.flag(owner == 1 - player);
                row.flag(view.claimed[cell]);
            }
        }
    }

    private void writeOffset(int from, int to, int most) {
        int turn = to == Grid.NOWHERE ? 0 : 1 - 2 * player;
        row.signed(turn * (grid.x(to) - grid.x(from)), most);
        row.signed(turn * (grid.y(to) - grid.y(from)), most);
    }

    private int nearestOfType(int here, int owner, int typeId) {
        Units units = view.units;
        int nearest = Grid.NOWHERE;
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            if (units.owner[unit] == owner && units.type[unit].id() == typeId
                    && grid.manhattan(here, units.cell[unit]) < least) {
                nearest = units.cell[unit];
                least = grid.manhattan(here, nearest);
            }
        }
        return nearest;
    }

    /** The least damage that attacks under way will deal on a cell. */
    private int incomingDamage(int cell) {
        int damage = 0;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            damage += view.units.action[unit] == Action.attack(cell) ? view.units.type[unit].minDamage() : 0;
        }
        return damage;
    }
}
