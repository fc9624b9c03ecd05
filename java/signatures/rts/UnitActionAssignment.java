package rts;

public abstract class UnitActionAssignment {
    public UnitAction action;
    public int time;
}
