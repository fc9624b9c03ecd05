package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;

/** Turns a field into a step. */
final class Walker {
    static final int STAY = Action.waitFor(1);
    /** A unit stuck behind a resting friend steps aside once in so many tries, which undoes jams. */
    private static final int JAM_PATIENCE = 4;
    /** One with a load gives way more rarely. */
    private static final int LOADED_PATIENCE = 24;

    private final Scene scene;
    private final Rng rng;
    private final Terrain terrain;
    private final Field route;

    Walker(Scene scene, Terrain terrain, Rng rng) {
        this.scene = scene;
        this.terrain = terrain;
        this.rng = rng;
        route = new Field(scene.grid, scene.toll);
    }

    /** A field with no goals yet, valid until the next call. */
    Field newRoute() {
        route.begin(terrain.ground);
        return route;
    }

    int walk(Piece piece, int goal) {
        newRoute().addGoal(goal, 0);
        return follow(route, piece);
    }

    /** A move along a shortest route, STAY while that is blocked, or NONE if there is no route. */
    int follow(Field field, Piece piece) {
        if (field.at(piece.cell) == Field.FAR) {
            return Action.NONE;
        }
        int best = 0;
        int least = Integer.MAX_VALUE;
        int first = rng.bits(2);
        int turn = 1 + 2 * rng.bits(1);
        for (int i = 0; i < 4; i++) {
            int direction = first + i * turn & 3;
            int cell = scene.grid.neighbour(piece.cell, direction);
            int cost = 2 * field.known(cell) + (scene.taken[cell] ? 1 : 0);
            if (cost < least) {
                least = cost;
                best = direction;
            }
        }
        int next = scene.grid.neighbour(piece.cell, best);
        if (!scene.taken[next]) {
            return Action.toward(Action.MOVE, best);
        }
        Piece blocker = scene.pieceAt[next];
        boolean jammed = blocker != null && blocker.owner == piece.owner && blocker.isResting();
        int patience = piece.load == 0 ? JAM_PATIENCE : LOADED_PATIENCE;
        return jammed && rng.below(patience) == 0 ? wander(piece) : STAY;
    }

    /** A move to any free neighbour, or STAY. */
    int wander(Piece piece) {
        int first = rng.bits(2);
        for (int i = 0; i < 4; i++) {
            if (!scene.taken[scene.grid.neighbour(piece.cell, first + i & 3)]) {
                return Action.toward(Action.MOVE, first + i & 3);
            }
        }
        return STAY;
    }
}
