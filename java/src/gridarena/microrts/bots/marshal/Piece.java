package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;

/** A unit as the bot knows it, seen or remembered. Pieces are pooled, and valid for one tick. */
final class Piece {
    /** Its index in the game, or {@code Units.NONE} if it is only remembered. */
    int unit;
    UnitType type;
    int owner;
    int cell;
    int x;
    int y;
    int hp;
    int load;
    /** Includes an order given earlier in this tick. */
    int action;
    int ticksLeft;
    /** The damage of the bot's attacks under way that will hit it. */
    int incoming;
    /** The lane that it works, or {@link Lanes#NONE}. */
    int lane;

    boolean gathers() {
        return lane != Lanes.NONE;
    }

    boolean is(int kind) {
        return Action.kind(action) == kind;
    }

    boolean isIdle() {
        return action == Action.NONE;
    }

    /** Whether it has nothing under way, so that it may stay where it is for good. */
    boolean isResting() {
        return isIdle() || is(Action.WAIT);
    }

    /** Whether a blow that takes so many ticks finds it still on its cell. */
    boolean staysFor(int ticks) {
        return !is(Action.MOVE) || ticksLeft > ticks;
    }

    int manhattan(Piece other) {
        return Math.abs(x - other.x) + Math.abs(y - other.y);
    }

    int distanceSquared(Piece other) {
        return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y);
    }
}
