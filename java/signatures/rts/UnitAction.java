package rts;

import rts.units.UnitType;

public class UnitAction {
    public UnitAction(int type, int directionOrTicks) {}
    public UnitAction(int type, int direction, UnitType product) {}
    public UnitAction(int type, int x, int y) {}
    public native int getType();
    public native int getDirection();
    public native int getLocationX();
    public native int getLocationY();
    public native UnitType getUnitType();
}
