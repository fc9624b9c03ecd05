package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;
import java.util.Arrays;

/**
 * Plays out the next moments of the fight round one unit, from event to event, with the game's timing.
 * It holds only the nearest fighters, so a playout costs far less than one on a copy of the game.
 *
 * <p>A wary fighter advances, but waits for whoever is stepping into its range, and wastes no blow. A
 * rash one walks at the nearest enemy and swings at whatever is in range. The bot's own are wary,
 * and its shooters run from a charger that they cannot stop.
 */
final class Skirmish {
    private static final int HORIZON = 28;
    /** Shorter than a step, so that a fighter that waits is ready for whoever arrives. */
    private static final int PAUSE = 7;
    /** A loss counts for less the later it comes, and would count for nothing at this tick. */
    private static final int FADE_TICKS = 100;
    /** Above the worth of any target that a blow does not kill. */
    private static final int KILL_WORTH = 1 << 20;

    /** What each side lost in the last playout. */
    int ownLoss;
    int enemyLoss;

    private final Scene scene;
    /** The scene's own array, which a playout changes and then puts back. */
    private final boolean[] taken;
    private final Cast cast;
    private final Fighter[] fighters = new Fighter[Cast.CAPACITY];
    private final int[] ready = new int[Cast.CAPACITY];
    private UnitType selfType;
    private boolean rashEnemies;

    Skirmish(Scene scene) {
        this.scene = scene;
        taken = scene.taken;
        cast = new Cast(scene);
        Arrays.setAll(fighters, i -> new Fighter());
    }

    /** Gathers the fighters round an idle unit. */
    void stage(Piece self) {
        selfType = self.type;
        cast.gather(self, HORIZON);
    }

    /** The ticks until an enemy that is under way comes into the unit's range; at least one. */
    int ticksToContact() {
        int ticks = Fighter.NEVER;
        for (int i = cast.firstEnemy; i < cast.count; i++) {
            Fighter enemy = cast.fighters[i];
            if (!enemy.isBuilding && cast.fighters[0].willReach(enemy)) {
                ticks = Math.min(ticks, enemy.isMoving() ? enemy.due : enemy.bornAt);
            }
        }
        return Math.max(1, ticks);
    }

    /** Plays on from an action of the unit, which it begins after a delay. */
    void play(int action, int delay, boolean rash) {
        rashEnemies = rash;
        ownLoss = enemyLoss = 0;
        for (int i = 0; i < cast.count; i++) {
            fighters[i].copyFrom(cast.fighters[i]);
        }
        Fighter self = fighters[0];
        self.due = delay + Math.max(1, scene.table.duration(selfType, action));
        if (Action.kind(action) == Action.MOVE) {
            step(self, Grid.dx(Action.direction(action)), Grid.dy(Action.direction(action)));
        } else if (Action.kind(action) == Action.ATTACK) {
            self.aim(fighters, cast.placeOf(Action.target(action)));
        }
        for (int due = findDue(); fighters[ready[0]].due <= HORIZON; due = findDue()) {
            playTick(due, fighters[ready[0]].due);
        }
        for (int i = 0; i < cast.count; i++) {
            if (fighters[i].hp > 0) {
                setTaken(fighters[i], false);
            }
        }
        for (int i = 0; i < cast.count; i++) {
            setTaken(cast.fighters[i], true);
        }
    }

    /** Lists in {@code ready} the fighters whose actions end first, and counts them. */
    private int findDue() {
        int first = Fighter.NEVER;
        int due = 0;
        for (int i = 0; i < cast.count; i++) {
            int tick = fighters[i].due;
            if (tick <= first) {
                due = tick < first ? 0 : due;
                ready[due++] = i;
                first = tick;
            }
        }
        return due;
    }

    private void playTick(int due, int now) {
        for (int i = 0; i < due; i++) {
            Fighter fighter = fighters[ready[i]];
            if (fighter.isMoving()) {
                taken[fighter.cell] = false;
                fighter.arrive();
            }
        }
        // One that is killed on this tick still lands its blow.
        for (int i = 0; i < due; i++) {
            if (fighters[ready[i]].victim != Fighter.NOBODY) {
                hit(fighters[ready[i]], now);
            }
        }
        for (int i = 0; i < due; i++) {
            if (fighters[ready[i]].hp > 0) {
                decide(ready[i], now);
            }
        }
    }

    private void hit(Fighter attacker, int now) {
        int place = attacker.victim;
        Fighter victim = fighters[place];
        attacker.victim = Fighter.NOBODY;
        victim.incoming -= attacker.damage;
        if (victim.hp <= 0) {
            return;
        }
        int loss = Math.min(victim.hp, attacker.damage) * victim.hitValue;
        victim.hp -= attacker.damage;
        if (victim.hp <= 0) {
            loss += victim.deathValue;
            setTaken(victim, false);
            if (victim.victim != Fighter.NOBODY && victim.due > now) {
                fighters[victim.victim].incoming -= victim.damage;
            }
            victim.due = Fighter.NEVER;
        }
        loss = loss * (FADE_TICKS - now) / FADE_TICKS;
        if (place < cast.firstEnemy) {
            ownLoss += loss;
        } else {
            enemyLoss += loss;
        }
    }

    private void decide(int place, int now) {
        Fighter fighter = fighters[place];
        boolean own = place < cast.firstEnemy;
        boolean rash = !own && rashEnemies;
        int landsAt = now + fighter.attackTime;
        int target = Fighter.NOBODY;
        int most = -1;
        int arrival = Fighter.NEVER;
        Fighter nearest = null;
        int least = Integer.MAX_VALUE;
        for (int i = own ? cast.firstEnemy : 0, end = own ? cast.count : cast.firstEnemy; i < end; i++) {
            Fighter other = fighters[i];
            if (other.hp <= 0 || !rash && other.incoming >= other.hp) {
                continue;
            }
            int distance = fighter.distanceSquared(other);
            if (distance <= fighter.rangeSquared && other.bornAt <= now && (rash || other.staysUntil(landsAt))) {
                int worth = other.isBuilding ? 0 : 1 + (rash ? fighter.rangeSquared - distance : worth(fighter, other));
                if (worth > most) {
                    most = worth;
                    target = i;
                }
            } else if (fighter.willReach(other)) {
                arrival = Math.min(arrival, other.due);
            }
            if (distance < least) {
                least = distance;
                nearest = other;
            }
        }
        if (fighter.flees && nearest != null && isCatching(nearest, fighter, now) && flee(fighter, nearest)) {
            fighter.due = now + fighter.moveTime;
        } else if (target != Fighter.NOBODY && (rash || !fighters[target].isBuilding || arrival > landsAt)) {
            fighter.due = landsAt;
            fighter.aim(fighters, target);
        } else if (arrival != Fighter.NEVER && !rash) {
            fighter.due = Math.max(now + 1, Math.min(arrival, now + PAUSE));
        } else if (nearest == null) {
            fighter.due = Fighter.NEVER;
        } else {
            fighter.due = now + (fighter.advances && approach(fighter, nearest) ? fighter.moveTime : PAUSE);
        }
    }

    /** Whether a charger will survive the fighter's blows, and this is the last moment to leave. */
    private static boolean isCatching(Fighter charger, Fighter fighter, int now) {
        int gap = Math.abs(charger.nextX - fighter.x) + Math.abs(charger.nextY - fighter.y);
        if (charger.isBuilding || charger.rangeSquared != 1 || gap > 2) {
            return false;
        }
        int ticks = charger.due - now + (gap - 1) * charger.moveTime + charger.attackTime;
        return ticks >= fighter.moveTime && ticks < fighter.moveTime + fighter.attackTime
                && charger.hp - charger.incoming > ticks / fighter.attackTime * fighter.damage;
    }

    /** Starts a step that widens the gap, and tells whether there is one. */
    private boolean flee(Fighter fighter, Fighter from) {
        for (int direction = 0; direction < 4; direction++) {
            int dx = Grid.dx(direction);
            int dy = Grid.dy(direction);
            boolean widens = dx * (fighter.x - from.nextX) + dy * (fighter.y - from.nextY) >= 0;
            if (widens && !taken[scene.grid.neighbour(fighter.cell, direction)]) {
                step(fighter, dx, dy);
                return true;
            }
        }
        return false;
    }

    /** The dearest kill comes first, then the enemy with the fewest hit points left. */
    private static int worth(Fighter attacker, Fighter target) {
        int left = target.hp - target.incoming;
        return left <= attacker.damage ? KILL_WORTH + target.deathValue + target.hitValue : KILL_WORTH / left;
    }

    /** Starts a step that closes the longer gap if it can, and tells whether any step closes one. */
    private boolean approach(Fighter fighter, Fighter goal) {
        int dx = goal.x - fighter.x;
        int dy = goal.y - fighter.y;
        boolean across = dx != 0 && !taken[fighter.cell + Integer.signum(dx)];
        boolean along = dy != 0 && !taken[fighter.cell + Integer.signum(dy) * scene.grid.stride];
        if (across && (!along || Math.abs(dx) >= Math.abs(dy))) {
            step(fighter, Integer.signum(dx), 0);
        } else if (along) {
            step(fighter, 0, Integer.signum(dy));
        }
        return across || along;
    }

    private void step(Fighter fighter, int dx, int dy) {
        fighter.nextX = fighter.x + dx;
        fighter.nextY = fighter.y + dy;
        fighter.nextCell = fighter.cell + dx + dy * scene.grid.stride;
        taken[fighter.nextCell] = true;
    }

    private void setTaken(Fighter fighter, boolean value) {
        taken[fighter.cell] = taken[fighter.nextCell] = value;
    }
}
