package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Units;

/** Near enemies, tries a unit's options in a {@link Skirmish} and overrules its job if that pays. */
final class Tactics {
    /** An enemy is near within this many steps beyond the longer of the two ranges. */
    private static final int NEAR_STEPS = 3;
    /** What it is worth to get on with the job, in the values of a skirmish. */
    private static final int JOB_BONUS = 10;
    /** Now and then an attacker takes this much more risk, so that no stand-off lasts. */
    private static final int BOLD_BONUS = 60;
    private static final int BOLD_ODDS = 8;
    private static final int RASH_WEIGHT = 1;
    private static final int WARY_WEIGHT = 1;
    private static final int STILL_WEIGHT = 1;
    private static final int OWN_PERCENT = 110;
    private static final int OWN_PERCENT_PRESSING = 100;
    private static final int DELAYS = 1;
    private static final int SHORTCUT = 1;
    /** The unit actions of the environment can name only so many of the nearest enemies. */
    private static final int NAMEABLE_ENEMIES = 4;
    private static final int NAP_TICKS = 4;

    private final Scene scene;
    private final Skirmish skirmish;
    private final Rng rng;
    private int ownPercent;
    private boolean harmless;

    Tactics(Scene scene, Rng rng) {
        this.scene = scene;
        this.rng = rng;
        skirmish = new Skirmish(scene);
    }

    /** The best attack that would land and is not wasted on a doomed enemy, or NONE. */
    int strike(Piece piece) {
        if (!piece.type.canAttack()) {
            return Action.NONE;
        }
        Piece target = bestTarget(piece, scene.enemy.mobile);
        target = target != null ? target : bestTarget(piece, scene.enemy.buildings);
        return target == null ? Action.NONE : Action.attack(target.cell);
    }

    /** The action to take in place of the one that the unit's job wishes for. */
    int review(Piece piece, int wish, boolean pressing) {
        int slack = slack(piece);
        if (slack > NEAR_STEPS) {
            return wish == Walker.STAY && !piece.gathers ? Action.waitFor(NAP_TICKS) : wish;
        }
        skirmish.stage(piece, pressing);
        ownPercent = pressing ? OWN_PERCENT_PRESSING : OWN_PERCENT;
        int best = wish;
        int most = score(wish, 0) + JOB_BONUS + (pressing && rng.below(BOLD_ODDS) == 0 ? BOLD_BONUS : 0);
        if (harmless && SHORTCUT > 0) {
            return wish;
        }
        if (wish != Walker.STAY) {
            int score = score(Walker.STAY, 0);
            if (score + 1 > most) {
                most = score + 1;
                best = Walker.STAY;
            }
        }
        int first = rng.bits(2);
        for (int i = 0; i < 4; i++) {
            int move = Action.toward(Action.MOVE, first + i & 3);
            if (move != wish && !scene.taken[scene.grid.neighbour(piece.cell, first + i & 3)]) {
                int score = score(move, 0);
                if (score > most) {
                    most = score;
                    best = move;
                }
            }
        }
        if (DELAYS > 0 && Action.kind(best) == Action.MOVE && score(best, DELAYS) > most + JOB_BONUS) {
            return Walker.STAY;
        }
        return best;
    }

    private int score(int action, int delay) {
        harmless = true;
        int sum = outcome(action, delay, Skirmish.Manner.RASH, RASH_WEIGHT)
                + outcome(action, delay, Skirmish.Manner.WARY, WARY_WEIGHT)
                + outcome(action, delay, Skirmish.Manner.STILL, STILL_WEIGHT);
        return sum / (RASH_WEIGHT + WARY_WEIGHT + STILL_WEIGHT);
    }

    private int outcome(int action, int delay, Skirmish.Manner manner, int weight) {
        if (weight == 0) {
            return 0;
        }
        skirmish.play(action, delay, manner);
        harmless &= SHORTCUT == 1 ? skirmish.ownLoss == 0 : !skirmish.wasHit;
        return weight * (skirmish.enemyLoss - skirmish.ownLoss * ownPercent / 100);
    }

    /** The fewest steps between the unit and a fight. */
    private int slack(Piece piece) {
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            Piece enemy = scene.enemy.mobile.pieces[i];
            least = Math.min(least, piece.manhattan(enemy) - Math.max(piece.type.attackRange(), enemy.type.attackRange()));
        }
        return least;
    }

    private Piece bestTarget(Piece piece, Group enemies) {
        int range = piece.type.attackRange();
        Piece best = null;
        long most = Long.MIN_VALUE;
        for (int i = 0; i < enemies.count; i++) {
            Piece enemy = enemies.pieces[i];
            int left = enemy.hp - enemy.incoming;
            if (piece.distanceSquared(enemy) <= range * range && left > 0 && enemy.unit != Units.NONE
                    && enemy.staysFor(piece.type.attackTime())) {
                int blows = (left - 1) / Math.max(1, Roles.damage(piece.type)) + 1;
                long worth = 1000L * Roles.price(enemy.type) / blows - 10L * piece.distanceSquared(enemy);
                if (!enemy.type.canMove()) {
                    worth = -blows;
                }
                if (worth > most && isNameable(piece, enemy)) {
                    most = worth;
                    best = enemy;
                }
            }
        }
        return best;
    }

    private boolean isNameable(Piece piece, Piece target) {
        int distance = piece.distanceSquared(target);
        int nearer = 0;
        boolean older = true;
        for (int i = 0; i < scene.all.count; i++) {
            Piece other = scene.all.pieces[i];
            older &= other != target;
            if (scene.isEnemy(other) && piece.distanceSquared(other) < distance + (older ? 1 : 0)) {
                nearer++;
            }
        }
        return nearer < NAMEABLE_ENEMIES;
    }
}
