package gridarena.microrts.bridge;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One game as the original's objects, patched in place before each decision. Bots recognise units by
 * identity, so each of our units keeps one object for life. Arrays are indexed by our unit.
 */
final class Mirror {
    final Object table;
    final Object state;

    private final Library library;
    private final Object[] types;
    private final Object physical;
    private final Object[] players = new Object[2];
    private final Map<Object, Object> assignments;
    private final Object[] objects;
    private final int[] ids;
    private final int[] actions;
    private final int[] issuedAt;
    /** The units that have an object. */
    private final int[] mirrored;
    private int count;

    @SuppressWarnings("unchecked")
    Mirror(Library library, Board board, boolean isKnownBot) throws Throwable {
        this.library = library;
        table = library.newTable(board.table);
        types = library.typesOf(table).toArray();
        int[] terrain = new int[board.width * board.height];
        for (int i = 0; i < terrain.length; i++) {
            terrain[i] = board.occupant[board.grid.cell(i % board.width, i / board.width)] == Board.WALL ? 1 : 0;
        }
        Object bare = library.newBoard.invokeExact(board.width, board.height);
        library.setTerrain.invokeExact(bare, (Object) terrain);
        // Only a clone has its cache of cells allocated.
        physical = library.cloneBoard.invokeExact(bare);
        if (isKnownBot) {
            // Bots walk the units all the time. Other people's may count on a linked list.
            library.replaceUnitList(physical, new ArrayList<>());
        }
        for (int player = 0; player < 2; player++) {
            players[player] = library.newPlayer.invokeExact(player, 0);
            library.addPlayer.invokeExact(physical, players[player]);
        }
        state = library.newState.invokeExact(physical, table);
        assignments = (Map<Object, Object>) (Object) library.getAssignments.invokeExact(state);
        objects = new Object[board.list.length];
        ids = new int[objects.length];
        actions = new int[objects.length];
        issuedAt = new int[objects.length];
        mirrored = new int[objects.length];
    }

    void update(Board board) throws Throwable {
        if (library.resetCache != null) {
            library.resetCache.invokeExact(physical);
        }
        updateSurvivors(board);
        // Survivors keep their order and come first in the list, so the rest are new.
        while (count < board.count) {
            add(board, board.list[count]);
        }
        for (int place = 0; place < board.busyCount(); place++) {
            int unit = board.busy(place);
            if (actions[unit] == Action.NONE) {
                actions[unit] = board.units.action[unit];
                issuedAt[unit] = board.units.issuedAt[unit];
                Object action = toTheirs(actions[unit], board.grid);
                assignments.put(objects[unit], library.newAssignment.invokeExact(objects[unit], action, issuedAt[unit]));
            }
        }
        library.setStock.invokeExact(players[0], board.stock[0]);
        library.setStock.invokeExact(players[1], board.stock[1]);
        library.setTime.invokeExact(state, board.time);
        if (library.computeCache != null && board.time > 0) {
            library.computeCache.invokeExact(physical);
        }
    }

    /** Search bots answer with units of a copied state, so each is found by its cell. */
    void readOrders(Object answer, Board board, int player, Orders orders) throws Throwable {
        for (Object order : (List<?>) (Object) library.getOrders.invokeExact(answer)) {
            Object theirs = library.unitOfOrder.invokeExact(order);
            int x = (int) library.getX.invokeExact(theirs);
            int y = (int) library.getY.invokeExact(theirs);
            int unit = board.occupant[board.cellOrNowhere(x, y)];
            if (unit < 0 || board.units.owner[unit] != player) {
                throw new IllegalStateException("it gave an order at (" + x + ", " + y + "), where it has no unit");
            }
            if (orders.count == orders.unit.length) {
                throw new IllegalStateException("it gave more than " + orders.count + " orders in one tick");
            }
            orders.add(unit, toOurs(library.actionOfOrder.invokeExact(order), board, unit));
        }
    }

    private void updateSurvivors(Board board) throws Throwable {
        Units units = board.units;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int unit = mirrored[i];
            Object object = objects[unit];
            if (!board.has(unit, ids[unit])) {
                // A bot may still hold the unit, and tell that it is dead by its hit points.
                library.setHp.invokeExact(object, units.id[unit] == ids[unit] ? units.hp[unit] : 0);
                library.setLoad.invokeExact(object, units.id[unit] == ids[unit] ? units.load[unit] : 0);
                library.removeUnit.invokeExact(state, object);
                continue;
            }
            mirrored[kept++] = unit;
            library.setX.invokeExact(object, board.grid.x(units.cell[unit]));
            library.setY.invokeExact(object, board.grid.y(units.cell[unit]));
            library.setLoad.invokeExact(object, units.load[unit]);
            library.setHp.invokeExact(object, units.hp[unit]);
            boolean same = actions[unit] == units.action[unit] && issuedAt[unit] == units.issuedAt[unit];
            if (actions[unit] != Action.NONE && !same) {
                assignments.remove(object);
                actions[unit] = Action.NONE;
            }
        }
        count = kept;
    }

    private void add(Board board, int unit) throws Throwable {
        Units units = board.units;
        int cell = units.cell[unit];
        Object object = library.newUnit.invokeExact((long) units.id[unit], units.owner[unit],
                types[units.type[unit].id()], board.grid.x(cell), board.grid.y(cell), units.load[unit]);
        library.setHp.invokeExact(object, units.hp[unit]);
        library.addUnit.invokeExact(physical, object);
        objects[unit] = object;
        ids[unit] = units.id[unit];
        actions[unit] = Action.NONE;
        mirrored[count++] = unit;
    }

    /** Always a new object: theirs remember the cell that they claim. */
    private Object toTheirs(int action, Grid grid) throws Throwable {
        int kind = Action.kind(action);
        if (kind == Action.PRODUCE) {
            return library.newProduce.invokeExact(kind, Action.direction(action), types[Action.product(action)]);
        }
        if (kind == Action.ATTACK) {
            return library.newAttack.invokeExact(kind, grid.x(Action.target(action)), grid.y(Action.target(action)));
        }
        return library.newDirected.invokeExact(kind, kind == Action.WAIT ? Action.ticks(action) : Action.direction(action));
    }

    private int toOurs(Object action, Board board, int unit) throws Throwable {
        int kind = (int) library.getKind.invokeExact(action);
        int parameter = (int) library.getDirection.invokeExact(action);
        if (kind == Action.ATTACK) {
            int x = (int) library.getTargetX.invokeExact(action);
            return Action.attack(board.cellOrNowhere(x, (int) library.getTargetY.invokeExact(action)));
        }
        if (kind < Action.MOVE || kind > Action.PRODUCE) {
            return Action.waitFor(kind == Action.WAIT ? Action.clampWait(parameter) : 0);
        }
        int ours = Action.toward(kind, parameter & 3);
        if (kind == Action.PRODUCE) {
            Object product = library.getProduct.invokeExact(action);
            ours = Action.produce(parameter & 3, (int) library.getTypeId.invokeExact(product));
        }
        // A direction that does not exist is illegal, and stalls the unit like any illegal action.
        int duration = board.table.duration(board.units.type[unit], ours);
        return parameter == (parameter & 3) ? ours : Action.waitFor(duration);
    }
}
