package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.UnitType;
import java.util.Arrays;

/**
 * Plays out the next moments of the fight round one unit, from event to event, with the game's
 * timing. It holds only the nearest fighters, so it costs a small part of a copy of the game.
 */
final class Skirmish {
    /** How the enemy is taken to fight. */
    enum Manner {
        /** Walks at the nearest fighter and swings at whatever is in range. */
        RASH,
        /** Advances too, but waits for a fighter that is stepping into range, and wastes no blow. */
        WARY,
        /** Strikes as well as that, but never moves. */
        STILL
    }

    private static final int HORIZON = 36;
    private static final int RADIUS = 7;
    private static final int PER_SIDE = 5;
    /** Shorter than any step, so that a fighter that waits is ready for whoever arrives. */
    private static final int PAUSE = 7;
    /** The value of a unit for each resource that it costs; a part of it goes with its hit points. */
    private static final int WORKER_VALUE = 100;
    private static final int SOLDIER_VALUE = 120;
    private static final int WOUND_PERCENT = 60;
    /** A loss counts for less the later it comes, and would count for nothing at this tick. */
    private static final int FADE_TICKS = 100;
    private static final int ALLIES_ADVANCE = 1;
    private static final int SELF_ADVANCES = 0;

    /** What each side lost in the last playout. */
    int ownLoss;
    int enemyLoss;
    /** Whether the unit itself was hit in it. */
    boolean wasHit;

    private final Scene scene;
    private final Grid grid;
    private final boolean[] taken;
    /** The deciding unit comes first, then its allies, then from {@code firstEnemy} on the enemies. */
    private final Fighter[] start = new Fighter[2 * PER_SIDE + 2];
    private final Fighter[] fighters = new Fighter[start.length];
    private final Piece[] sources = new Piece[start.length];
    private final int[] distances = new int[start.length];
    private final int[] ready = new int[start.length];
    private int firstEnemy;
    private int count;
    private Manner manner;

    Skirmish(Scene scene) {
        this.scene = scene;
        grid = scene.grid;
        taken = scene.taken;
        Arrays.setAll(start, i -> new Fighter());
        Arrays.setAll(fighters, i -> new Fighter());
    }

    /** Gathers the fighters round an idle unit. */
    void stage(Piece self, boolean pressing) {
        sources[0] = self;
        count = 1;
        enlist(self, scene.own);
        firstEnemy = count;
        enlist(self, scene.enemy);
        for (int i = 0; i < count; i++) {
            describe(sources[i], start[i]);
            start[i].advances = i == 0 ? SELF_ADVANCES == 2 || SELF_ADVANCES == 1 && pressing
                    : !sources[i].gathers && (ALLIES_ADVANCE == 2 || ALLIES_ADVANCE == 1 && pressing);
        }
        for (int i = 0; i < count; i++) {
            if (sources[i].is(Action.ATTACK)) {
                aim(start, i, placeOf(Action.target(sources[i].action)));
            }
        }
    }

    /** Plays on from an action of the unit, which it begins after a delay. */
    void play(int action, int delay, Manner enemies) {
        manner = enemies;
        ownLoss = enemyLoss = 0;
        wasHit = false;
        for (int i = 0; i < count; i++) {
            fighters[i].copyFrom(start[i]);
        }
        Fighter self = fighters[0];
        self.due = delay + Math.max(1, scene.table.duration(sources[0].type, action));
        if (Action.kind(action) == Action.MOVE) {
            step(self, Grid.dx(Action.direction(action)), Grid.dy(Action.direction(action)));
        } else if (Action.kind(action) == Action.ATTACK) {
            aim(fighters, 0, placeOf(Action.target(action)));
        }
        while (advance()) {
            // Each round is one tick on which something ends.
        }
        for (int i = 0; i < count; i++) {
            if (fighters[i].hp > 0) {
                taken[fighters[i].cell] = taken[fighters[i].nextCell] = false;
            }
        }
        for (int i = 0; i < count; i++) {
            taken[start[i].cell] = taken[start[i].nextCell] = true;
        }
    }

    private void enlist(Piece self, Force force) {
        int first = count;
        for (int i = 0; i < force.mobile.count; i++) {
            enlist(self, force.mobile.pieces[i], first);
        }
        for (int i = 0; i < force.buildings.count; i++) {
            Piece building = force.buildings.pieces[i];
            if (building.is(Action.PRODUCE) && building.ticksLeft < HORIZON) {
                enlist(self, building, first);
            }
        }
    }

    /** Keeps the nearest few, in order of distance. */
    private void enlist(Piece self, Piece piece, int first) {
        int distance = self.manhattan(piece);
        if (piece == self || distance > RADIUS) {
            return;
        }
        if (count == first + PER_SIDE) {
            if (distance >= distances[count - 1]) {
                return;
            }
            count--;
        }
        int at = count++;
        for (; at > first && distances[at - 1] > distance; at--) {
            sources[at] = sources[at - 1];
            distances[at] = distances[at - 1];
        }
        sources[at] = piece;
        distances[at] = distance;
    }

    /** A building stands for the unit that it is about to put out. */
    private void describe(Piece piece, Fighter fighter) {
        boolean unborn = !piece.type.canMove();
        UnitType type = unborn ? scene.table.get(Action.product(piece.action)) : piece.type;
        int value = Roles.price(type) * (type.isSoldier() ? SOLDIER_VALUE : WORKER_VALUE);
        fighter.setType(type);
        fighter.hitValue = value * WOUND_PERCENT / 100 / type.hp();
        fighter.deathValue = value - fighter.hitValue * type.hp();
        fighter.bornAt = unborn ? piece.ticksLeft : 0;
        fighter.hp = unborn ? type.hp() : piece.hp;
        fighter.cell = unborn ? scene.destination(piece) : piece.cell;
        fighter.x = grid.x(fighter.cell);
        fighter.y = grid.y(fighter.cell);
        fighter.nextCell = piece.is(Action.MOVE) ? scene.destination(piece) : fighter.cell;
        fighter.nextX = grid.x(fighter.nextCell);
        fighter.nextY = grid.y(fighter.nextCell);
        fighter.due = piece.ticksLeft;
        fighter.incoming = 0;
        fighter.victim = -1;
    }

    private int placeOf(int cell) {
        for (int i = 0; i < count; i++) {
            if (start[i].cell == cell) {
                return i;
            }
        }
        return -1;
    }

    /** Starts a blow that ends when the attacker is due. It hits if the victim has not left by then. */
    private static void aim(Fighter[] all, int attacker, int victim) {
        if (victim >= 0 && all[victim].staysUntil(all[attacker].due)) {
            all[attacker].victim = victim;
            all[victim].incoming += all[attacker].damage;
        }
    }

    private void step(Fighter fighter, int dx, int dy) {
        fighter.nextX = fighter.x + dx;
        fighter.nextY = fighter.y + dy;
        fighter.nextCell = fighter.cell + dx + dy * grid.stride;
        taken[fighter.nextCell] = true;
    }

    /** Ends the actions that are due next and starts new ones. Tells whether the fight goes on. */
    private boolean advance() {
        int now = Fighter.NEVER;
        int due = 0;
        for (int i = 0; i < count; i++) {
            int tick = fighters[i].due;
            if (tick <= now) {
                due = tick < now ? 0 : due;
                ready[due++] = i;
                now = tick;
            }
        }
        if (now > HORIZON) {
            return false;
        }
        for (int i = 0; i < due; i++) {
            Fighter fighter = fighters[ready[i]];
            if (fighter.isMoving()) {
                taken[fighter.cell] = false;
                fighter.cell = fighter.nextCell;
                fighter.x = fighter.nextX;
                fighter.y = fighter.nextY;
            }
        }
        // One that is killed on this tick still lands its blow.
        for (int i = 0; i < due; i++) {
            Fighter fighter = fighters[ready[i]];
            if (fighter.victim >= 0) {
                hit(fighter, now);
            }
        }
        for (int i = 0; i < due; i++) {
            if (fighters[ready[i]].hp > 0) {
                decide(ready[i], now);
            }
        }
        return true;
    }

    private void hit(Fighter attacker, int now) {
        int place = attacker.victim;
        Fighter victim = fighters[place];
        attacker.victim = -1;
        victim.incoming -= attacker.damage;
        if (victim.hp <= 0) {
            return;
        }
        int loss = Math.min(victim.hp, attacker.damage) * victim.hitValue;
        victim.hp -= attacker.damage;
        if (victim.hp <= 0) {
            loss += victim.deathValue;
            taken[victim.cell] = taken[victim.nextCell] = false;
            if (victim.victim >= 0 && victim.due > now) {
                fighters[victim.victim].incoming -= victim.damage;
            }
            victim.due = Fighter.NEVER;
        }
        loss = (int) ((long) loss * (FADE_TICKS - now) / FADE_TICKS);
        wasHit |= place == 0;
        if (place < firstEnemy) {
            ownLoss += loss;
        } else {
            enemyLoss += loss;
        }
    }

    private void decide(int place, int now) {
        Fighter fighter = fighters[place];
        boolean own = place < firstEnemy;
        boolean rash = !own && manner == Manner.RASH;
        int landsAt = now + fighter.attackTime;
        int target = -1;
        int bestWorth = -1;
        int arrival = Fighter.NEVER;
        Fighter nearest = null;
        int least = Integer.MAX_VALUE;
        for (int i = own ? firstEnemy : 0, end = own ? count : firstEnemy; i < end; i++) {
            Fighter other = fighters[i];
            if (other.hp <= 0 || !rash && other.incoming >= other.hp) {
                continue;
            }
            int distance = squared(other.x - fighter.x, other.y - fighter.y);
            if (distance <= fighter.rangeSquared && other.bornAt <= now && (rash || other.staysUntil(landsAt))) {
                int worth = rash ? fighter.rangeSquared - distance : worth(fighter, other);
                if (worth > bestWorth) {
                    bestWorth = worth;
                    target = i;
                }
            } else if (squared(other.nextX - fighter.x, other.nextY - fighter.y) <= fighter.rangeSquared) {
                arrival = Math.min(arrival, other.due);
            }
            if (distance < least) {
                least = distance;
                nearest = other;
            }
        }
        if (target >= 0) {
            fighter.due = landsAt;
            aim(fighters, place, target);
        } else if (arrival != Fighter.NEVER && !rash) {
            fighter.due = Math.max(now + 1, Math.min(arrival, now + PAUSE));
        } else if (nearest == null) {
            fighter.due = Fighter.NEVER;
        } else {
            boolean advances = own ? fighter.advances : manner != Manner.STILL;
            fighter.due = now + (advances && approach(fighter, nearest) ? fighter.moveTime : PAUSE);
        }
    }

    /** Kills come first, then those who strike from afar, then the weakest. */
    private static int worth(Fighter attacker, Fighter target) {
        int left = target.hp - target.incoming;
        return (left <= attacker.damage ? 64 + (target.deathValue + target.hitValue >> 4) : 0) + Math.max(0, 16 - left);
    }

    private boolean approach(Fighter fighter, Fighter goal) {
        int dx = goal.x - fighter.x;
        int dy = goal.y - fighter.y;
        boolean across = dx != 0 && !taken[fighter.cell + Integer.signum(dx)];
        boolean along = dy != 0 && !taken[fighter.cell + Integer.signum(dy) * grid.stride];
        if (across && (!along || Math.abs(dx) >= Math.abs(dy))) {
            step(fighter, Integer.signum(dx), 0);
        } else if (along) {
            step(fighter, 0, Integer.signum(dy));
        }
        return across || along;
    }

    private static int squared(int dx, int dy) {
        return dx * dx + dy * dy;
    }
}
