package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Lanes;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/**
 * Sends every unit that has no other job at the nearest enemy, intruders first. Against bad
 * {@link Odds} a unit stands or falls back, until others have come up.
 */
final class Army {
    /** Enemies other than intruders count as this much farther. */
    private static final int DISTANT_STEPS = 8;
    /** A unit with nowhere to go waits this far from the buildings. */
    private static final int ASIDE_STEPS = 4;
    /** Against bad odds it gives way to an enemy within so many steps, until it is this near to home. */
    private static final int RETREAT_STEPS = 6;
    private static final int LAST_STAND_STEPS = 2;

    private final Scene scene;
    private final Style style;
    private final Terrain terrain;
    private final Lanes lanes;
    private final Threats threats;
    private final Odds odds;
    private final Memory memory;
    private final Walker walker;
    /** Each is shared by the units of one tick, and made when the first needs it. */
    private final Field toEnemies;
    private final Field toFiringCells;
    private boolean knowsEnemies;
    private boolean knowsFiringCells;

    Army(Scene scene, Style style, Terrain terrain, Economy economy, Threats threats, Memory memory, Walker walker) {
        this.scene = scene;
        this.style = style;
        this.terrain = terrain;
        this.threats = threats;
        this.memory = memory;
        this.walker = walker;
        lanes = economy.lanes;
        odds = new Odds(scene, terrain, economy);
        toEnemies = new Field(scene.grid, scene.toll);
        toFiringCells = new Field(scene.grid, scene.toll);
    }

    void beginTick() {
        knowsEnemies = knowsFiringCells = false;
    }

    int march(Piece piece) {
        Piece foe = odds.deterrent(piece);
        if (foe != null) {
            boolean retreats = piece.manhattan(foe) <= RETREAT_STEPS
                    && terrain.fromHome.at(piece.cell) > LAST_STAND_STEPS;
            return retreats ? walker.follow(terrain.fromHome, piece) : Walker.STAY;
        }
        int step = walker.follow(toEnemies(), piece);
        if (step == Action.NONE && piece.type == scene.roles.shooter) {
            step = walker.follow(toFiringCells(piece.type.attackRange()), piece);
        }
        if (step == Action.NONE && scene.foggy) {
            step = search(piece);
        }
        return step != Action.NONE ? step : standAside(piece);
    }

    /** Under fog: a step toward the nearest cell not yet seen, or NONE. With none left, the search starts over. */
    int search(Piece piece) {
        int region = terrain.region[piece.cell];
        Field route = walker.newRoute();
        for (int cell = 0; cell < scene.grid.size; cell++) {
            if (terrain.region[cell] == region && !memory.hasSearched(cell)) {
                route.addGoal(cell, 0);
            }
        }
        int step = walker.follow(route, piece);
        for (int cell = 0; step == Action.NONE && cell < scene.grid.size; cell++) {
            if (terrain.region[cell] == region) {
                memory.forgetSearch(cell);
            }
        }
        return step;
    }

    /** With no way to the enemy, it leaves home clear for the gatherers, who may dig one. */
    private int standAside(Piece piece) {
        if (isAside(piece.cell)) {
            return Walker.STAY;
        }
        Field route = walker.newRoute();
        for (int cell = 0; cell < scene.grid.size; cell++) {
            if (terrain.region[cell] == terrain.region[piece.cell] && !scene.taken[cell] && isAside(cell)) {
                route.addGoal(cell, 0);
            }
        }
        int step = walker.follow(route, piece);
        if (step != Action.NONE) {
            return step;
        }
        return terrain.fromHome.at(piece.cell) == 1 || lanes.contains(piece.cell) ? walker.wander(piece) : Walker.STAY;
    }

    private boolean isAside(int cell) {
        return terrain.fromHome.at(cell) >= ASIDE_STEPS && !lanes.contains(cell);
    }

    private Field toEnemies() {
        if (!knowsEnemies) {
            knowsEnemies = true;
            toEnemies.begin(terrain.ground);
            toEnemies.addGoals(threats.intruders, 0);
            toEnemies.addGoals(scene.enemy.mobile, DISTANT_STEPS);
            toEnemies.addGoals(scene.enemy.buildings, DISTANT_STEPS - style.buildingBias);
        }
        return toEnemies;
    }

    /** For enemies that cannot be walked up to: the free cells from which one can be shot. */
    private Field toFiringCells(int range) {
        if (!knowsFiringCells) {
            knowsFiringCells = true;
            toFiringCells.begin(terrain.ground);
            scene.addFiringCells(toFiringCells, range);
        }
        return toFiringCells;
    }
}
