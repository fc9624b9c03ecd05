import ai.abstraction.AbstractionLayerAI;
import ai.abstraction.pathfinding.AStarPathFinding;
import ai.core.AI;
import ai.core.ParameterSpecification;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import rts.GameState;
import rts.PlayerAction;
import rts.units.Unit;
import rts.units.UnitType;
import rts.units.UnitTypeTable;

/** A bot to start from: one Worker gathers, and all the others attack the nearest enemy. */
public class Starter extends AbstractionLayerAI {
    private final UnitTypeTable table;

    public Starter(UnitTypeTable table) {
        super(new AStarPathFinding());
        this.table = table;
    }

    /** Called on every tick. Give jobs with move, harvest, build, train and attack. */
    @Override
    public PlayerAction getAction(int player, GameState state) {
        UnitType worker = table.getUnitType("Worker");
        boolean hasGatherer = false;
        for (Unit unit : state.getUnits()) {
            if (unit.getPlayer() != player) {
                continue;
            }
            Unit pile = nearest(unit, state, other -> other.getType().isResource);
            Unit base = nearest(unit, state, other -> other.getType().isStockpile && other.getPlayer() == player);
            Unit enemy = nearest(unit, state, other -> other.getPlayer() == 1 - player);
            if (unit.getType().isStockpile) {
                if (state.getActionAssignment(unit) == null && state.getPlayer(player).getResources() >= worker.cost) {
                    train(unit, worker);
                }
            } else if (unit.getType().canHarvest && !hasGatherer && pile != null && base != null) {
                hasGatherer = true;
                harvest(unit, pile, base);
            } else if (unit.getType().canAttack && enemy != null) {
                attack(unit, enemy);
            }
        }
        // This finds the paths, and turns the jobs into this tick's orders.
        return translateActions(player, state);
    }

    /** Null if no unit is wanted. */
    private static Unit nearest(Unit from, GameState state, Predicate<Unit> wanted) {
        Comparator<Unit> byDistance = Comparator.comparingInt(
                unit -> Math.abs(unit.getX() - from.getX()) + Math.abs(unit.getY() - from.getY()));
        return state.getUnits().stream().filter(wanted).min(byDistance).orElse(null);
    }

    @Override
    public AI clone() {
        return new Starter(table);
    }

    @Override
    public List<ParameterSpecification> getParameters() {
        return new ArrayList<>();
    }
}
