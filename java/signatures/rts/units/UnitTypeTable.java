package rts.units;

import java.util.List;

public abstract class UnitTypeTable {
    public abstract List<UnitType> getUnitTypes();
    public abstract UnitType getUnitType(int id);
    public abstract int getMoveConflictResolutionStrategy();
}
