package rts;

import java.util.HashMap;
import java.util.List;
import rts.units.Unit;
import rts.units.UnitTypeTable;

public abstract class GameState {
    public abstract int getTime();
    public abstract PhysicalGameState getPhysicalGameState();
    public abstract Player getPlayer(int player);
    public abstract List<Unit> getUnits();
    public abstract HashMap<Unit, UnitActionAssignment> getUnitActions();
    public abstract UnitTypeTable getUnitTypeTable();
}
