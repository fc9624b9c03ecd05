package gridarena.microrts.survey;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;

/** A unit as the player knows it, seen or remembered. Pieces are pooled, and valid for one tick. */
public final class Piece {
    /** Its index in the game, or {@code Units.NONE} if it is only remembered. */
    public int unit;
    public UnitType type;
    public int owner;
    public int cell;
    public int x;
    public int y;
    public int hp;
    public int load;
    /** Includes an order given earlier in this tick. */
    public int action;
    public int ticksLeft;
    /** The damage of the player's attacks under way that will hit it. */
    public int incoming;
    /** The lane that it works, or {@link Lanes#NONE}. */
    public int lane;
    /** The rank of its post, if it has a lane. */
    public int post;

    public boolean gathers() {
        return lane != Lanes.NONE;
    }

    public boolean is(int kind) {
        return Action.kind(action) == kind;
    }

    public boolean isIdle() {
        return action == Action.NONE;
    }

    /** Whether it has nothing under way, so that it may stay where it is for good. */
    public boolean isResting() {
        return isIdle() || is(Action.WAIT);
    }

    /** Whether a blow that takes so many ticks finds it still on its cell. */
    public boolean staysFor(int ticks) {
        return !is(Action.MOVE) || ticksLeft > ticks;
    }

    public int manhattan(Piece other) {
        return Math.abs(x - other.x) + Math.abs(y - other.y);
    }

    public int distanceSquared(Piece other) {
        return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y);
    }
}
