package rts;

import rts.units.Unit;

public class PlayerAction {
    public native void addUnitAction(Unit unit, UnitAction action);
}
