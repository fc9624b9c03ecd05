package rts;

public abstract class PhysicalGameState {
    public abstract int getWidth();
    public abstract int getHeight();
    public abstract int getTerrain(int x, int y);
}
