package gridarena.microrts.entry;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;
import java.util.HashMap;
import java.util.Map;
import rts.GameState;
import rts.PartiallyObservableGameState;
import rts.PhysicalGameState;
import rts.PlayerAction;
import rts.UnitAction;
import rts.UnitActionAssignment;
import rts.units.Unit;
import rts.units.UnitTypeTable;

/** Turns the states of one game of the original into our positions, and our orders into its own. It only reads them. */
final class Translator {
    private static final int LARGEST_MAP_ID = 1_000_000_000;

    /** The original numbers new units across all games and look-ahead. We go on from the map's. */
    private final Map<Long, Integer> ids = new HashMap<>();
    private int nextId;

    Translator(GameState first) {
        for (Unit unit : first.getUnits()) {
            if (unit.getID() >= 0 && unit.getID() <= LARGEST_MAP_ID) {
                ids.put(unit.getID(), (int) unit.getID());
                nextId = Math.max(nextId, (int) unit.getID() + 1);
            }
        }
    }

    static Setup setupOf(GameState state) {
        PhysicalGameState map = state.getPhysicalGameState();
        boolean fog = state instanceof PartiallyObservableGameState;
        return setupOf(state.getUnitTypeTable(), map.getWidth(), map.getHeight(), fog);
    }

    static Setup setupOf(UnitTypeTable table, int width, int height, boolean fog) {
        UnitType[] types = table.getUnitTypes().stream().map(row -> new UnitType(
                row.ID, row.name, row.cost, row.hp, row.minDamage, row.maxDamage, row.attackRange,
                row.produceTime, row.moveTime, row.attackTime, row.harvestTime, row.harvestAmount,
                row.sightRadius, row.isResource, row.isStockpile, row.canHarvest, row.canMove, row.canAttack,
                row.produces.stream().mapToInt(product -> product.ID).toArray())).toArray(UnitType[]::new);
        UnitTable ours = new UnitTable(types, table.getMoveConflictResolutionStrategy());
        return new Setup(ours, new Grid(width, height), width * height, fog);
    }

    /** As {@link GameCodec#save} writes it, with zeros for what only a referee needs. */
    int[] positionOf(GameState state) {
        PhysicalGameState map = state.getPhysicalGameState();
        Tape out = new Tape();
        out.put(map.getWidth()).put(map.getHeight()).put(state.getTime());
        out.put(state.getPlayer(0).getResources()).put(state.getPlayer(1).getResources());
        putWalls(map, out);
        Map<Unit, UnitActionAssignment> busy = state.getUnitActions();
        out.put(state.getUnits().size());
        for (Unit unit : state.getUnits()) {
            out.put(ids.computeIfAbsent(unit.getID(), theirs -> nextId++)).put(unit.getType().ID).put(unit.getPlayer());
            out.put(unit.getX()).put(unit.getY()).put(unit.getHitPoints()).put(unit.getResources());
            putAssignment(busy.get(unit), out);
        }
        out.put(busy.size());
        busy.keySet().forEach(unit -> out.put(unit.getX()).put(unit.getY()));
        out.put(0).put(nextId).putLong(0);
        return out.toArray();
    }

    /** From what {@link Orders#save} writes. */
    static PlayerAction actionOf(int[] orders, GameState state) {
        Map<Integer, Unit> onCell = new HashMap<>();
        state.getUnits().forEach(unit -> onCell.put(unit.getX() << 16 | unit.getY(), unit));
        PlayerAction action = new PlayerAction();
        for (Tape in = new Tape(orders); in.hasNext(); ) {
            Unit unit = onCell.get(in.next() << 16 | in.next());
            int kind = in.next();
            int first = in.next();
            int second = in.next();
            action.addUnitAction(unit, switch (kind) {
                case Action.ATTACK -> new UnitAction(kind, first, second);
                case Action.PRODUCE -> new UnitAction(kind, first, state.getUnitTypeTable().getUnitType(second));
                default -> new UnitAction(kind, first);
            });
        }
        return action;
    }

    private static void putWalls(PhysicalGameState map, Tape out) {
        Tape walls = new Tape();
        for (int y = 0; y < map.getHeight(); y++) {
            for (int x = 0; x < map.getWidth(); x++) {
                if (map.getTerrain(x, y) != 0) {
                    walls.put(x).put(y);
                }
            }
        }
        int[] coordinates = walls.toArray();
        out.put(coordinates.length / 2);
        for (int coordinate : coordinates) {
            out.put(coordinate);
        }
    }

    private static void putAssignment(UnitActionAssignment assignment, Tape out) {
        if (assignment == null) {
            out.put(-1).put(0).put(0).put(0).put(0);
            return;
        }
        UnitAction action = assignment.action;
        out.put(action.getType());
        switch (action.getType()) {
            case Action.WAIT -> out.put(Action.clampWait(action.getDirection())).put(0);
            case Action.ATTACK -> out.put(action.getLocationX()).put(action.getLocationY());
            case Action.PRODUCE -> out.put(action.getDirection()).put(action.getUnitType().ID);
            default -> out.put(action.getDirection()).put(0);
        }
        out.put(assignment.time).put(0);
    }
}
