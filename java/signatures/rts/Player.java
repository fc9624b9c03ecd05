package rts;

public abstract class Player {
    public abstract int getResources();
}
