package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;

/** Near enemies, plays out a unit's options in a {@link Skirmish}, and overrules its job if that pays. */
final class Tactics {
    /** An enemy is near within this many steps beyond the longer of the two ranges. */
    private static final int NEAR_STEPS = 3;
    /** What it is worth to get on with the job, where a worker is worth 100. */
    private static final int JOB_BONUS = 6;
    /** One decision in so many is bold, so that no stand-off lasts; and bolder with twice the enemy's army and more. */
    private static final int BOLD_ODDS = 8;
    private static final int BOLD_BONUS = 60;
    private static final int DOMINANT_BONUS = 200;
    private static final int DOMINANT_LEAD = 8;
    /** A fighter that stays thinks again after so many ticks, or as soon as an enemy comes into range. */
    private static final int PAUSE_TICKS = 4;
    /** A step begun this much later may reach an enemy just after it has set off, and strike first. */
    private static final int DELAY_TICKS = 2;

    private final Scene scene;
    private final Skirmish skirmish;
    private final Rng rng;
    /** Whether the option that was scored last cost nothing. */
    private boolean harmless;

    Tactics(Scene scene, Rng rng) {
        this.scene = scene;
        this.rng = rng;
        skirmish = new Skirmish(scene);
    }

    /** The action to take in place of the one that the unit's job wishes for. */
    int review(Piece piece, int wish) {
        boolean rests = wish == Walker.STAY && !piece.gathers();
        if (!isNearEnemy(piece)) {
            return rests ? Action.waitFor(PAUSE_TICKS) : wish;
        }
        skirmish.stage(piece);
        int pause = Action.waitFor(Math.min(PAUSE_TICKS, skirmish.ticksToContact()));
        int best = rests ? pause : wish;
        int most = score(best, 0) + JOB_BONUS + (Action.kind(wish) == Action.ATTACK ? 0 : boldness(piece));
        if (harmless) {
            return best;
        }
        if (wish != Walker.STAY) {
            // Staying wins a tie with a step aside.
            int score = score(pause, 0) + 1;
            best = score > most ? pause : best;
            most = Math.max(most, score);
        }
        for (int i = 0, first = rng.bits(2); i < 4; i++) {
            int direction = first + i & 3;
            int move = Action.toward(Action.MOVE, direction);
            if (move != wish && !scene.taken[scene.grid.neighbour(piece.cell, direction)]) {
                int score = score(move, 0);
                best = score > most ? move : best;
                most = Math.max(most, score);
            }
        }
        boolean laterIsBetter = Action.kind(best) == Action.MOVE && score(best, DELAY_TICKS) > most + JOB_BONUS;
        return laterIsBetter ? Action.waitFor(DELAY_TICKS) : best;
    }

    private int boldness(Piece piece) {
        if (piece.gathers() || rng.below(BOLD_ODDS) != 0) {
            return 0;
        }
        return scene.own.armyCost() > 2 * scene.enemy.armyCost() + DOMINANT_LEAD ? DOMINANT_BONUS : BOLD_BONUS;
    }

    /** The mean gain against a rash enemy and a wary one. */
    private int score(int action, int delay) {
        skirmish.play(action, delay, true);
        int gain = skirmish.enemyLoss - skirmish.ownLoss;
        harmless = skirmish.ownLoss == 0;
        skirmish.play(action, delay, false);
        harmless &= skirmish.ownLoss == 0;
        return (gain + skirmish.enemyLoss - skirmish.ownLoss) / 2;
    }

    private boolean isNearEnemy(Piece piece) {
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            Piece enemy = scene.enemy.mobile.pieces[i];
            if (piece.manhattan(enemy) <= Math.max(piece.type.attackRange(), enemy.type.attackRange()) + NEAR_STEPS) {
                return true;
            }
        }
        return false;
    }
}
