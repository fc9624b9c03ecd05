package gridarena.microrts.bots.marshal;

import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Roles;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;

/** Weighs the enemy soldiers ahead of a unit against the friends who would meet it with the unit. */
final class Odds {
    /** A soldier within so many steps is ahead, and the enemies within the second of it are its group. */
    private static final int AHEAD_STEPS = 8;
    private static final int GROUP_STEPS = 5;
    /** A friend counts if it is at most this much farther from that soldier than the unit is. */
    private static final int BEHIND_STEPS = 2;
    /** One that is so near to a building is fought at any odds. */
    private static final int AT_THE_GATE_STEPS = 3;
    /** The strength that it wants for every hundred of theirs; less once no more soldiers can follow. */
    private static final int WANTED_PERCENT = 130;
    private static final int LAST_PERCENT = 90;

    private final Scene scene;
    private final Terrain terrain;
    private final Economy economy;

    Odds(Scene scene, Terrain terrain, Economy economy) {
        this.scene = scene;
        this.terrain = terrain;
        this.economy = economy;
    }

    /** The nearest enemy, if the unit should not meet it yet; otherwise null. */
    Piece deterrent(Piece piece) {
        Piece foe = nearestFoe(piece);
        if (foe == null || terrain.fromHome.at(foe.cell) <= AT_THE_GATE_STEPS
                || terrain.fromHome.at(piece.cell) == Field.FAR) {
            return null;
        }
        double theirs = scene.enemy.mobile.strengthNear(foe, GROUP_STEPS);
        double ours = scene.own.mobile.strengthNear(foe, piece.manhattan(foe) + BEHIND_STEPS);
        boolean grows = economy.reserves > 0 || scene.funds > Roles.price(foe.type);
        return 100 * ours < (grows ? WANTED_PERCENT : LAST_PERCENT) * theirs ? foe : null;
    }

    private Piece nearestFoe(Piece piece) {
        Piece nearest = null;
        int least = AHEAD_STEPS + 1;
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            Piece enemy = scene.enemy.mobile.pieces[i];
            if (enemy.type.isSoldier() && piece.manhattan(enemy) < least
                    && terrain.region[enemy.cell] == terrain.region[piece.cell]) {
                least = piece.manhattan(enemy);
                nearest = enemy;
            }
        }
        return nearest;
    }
}
