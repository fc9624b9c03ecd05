package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Units;
import gridarena.microrts.survey.Group;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Roles;
import gridarena.microrts.survey.Scene;

/** Whom to strike: never one that will have left, or that blows under way will kill. */
final class Targets {
    /** The environment's unit actions can name only so many of the nearest enemies. */
    private static final int NAMEABLE_ENEMIES = 4;
    /** What a step of squared distance takes from a target's worth, which is its cost for each blow. */
    private static final double NEARNESS = 0.01;

    private final Scene scene;

    Targets(Scene scene) {
        this.scene = scene;
    }

    /** An attack on the best of some enemies, or NONE. */
    int strike(Piece piece, Group enemies) {
        int range = piece.type.attackRange();
        Piece best = null;
        double most = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < enemies.count && piece.type.canAttack(); i++) {
            Piece enemy = enemies.pieces[i];
            int left = enemy.hp - enemy.incoming;
            if (piece.distanceSquared(enemy) <= range * range && left > 0 && enemy.unit != Units.NONE
                    && enemy.staysFor(piece.type.attackTime())) {
                int blows = (left - 1) / Math.max(1, Roles.damage(piece.type)) + 1;
                double worth = enemy.type.canMove()
                        ? (double) Roles.price(enemy.type) / blows - NEARNESS * piece.distanceSquared(enemy)
                        : -blows;
                if (worth > most && isNameable(piece, enemy)) {
                    most = worth;
                    best = enemy;
                }
            }
        }
        return best == null ? Action.NONE : Action.attack(best.cell);
    }

    /** Of enemies that are equally near, the older comes first. */
    private boolean isNameable(Piece piece, Piece target) {
        int distance = piece.distanceSquared(target);
        int nearer = 0;
        boolean older = true;
        for (int i = 0; i < scene.all.count; i++) {
            Piece other = scene.all.pieces[i];
            older &= other != target;
            if (scene.isEnemy(other) && other.unit != Units.NONE
                    && piece.distanceSquared(other) < distance + (older ? 1 : 0)) {
                nearer++;
            }
        }
        return nearer < NAMEABLE_ENEMIES;
    }
}
