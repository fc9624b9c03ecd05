package rts.units;

public abstract class Unit {
    public abstract long getID();
    public abstract int getPlayer();
    public abstract UnitType getType();
    public abstract int getX();
    public abstract int getY();
    public abstract int getHitPoints();
    public abstract int getResources();
}
