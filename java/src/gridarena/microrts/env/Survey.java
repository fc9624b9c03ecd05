package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Posts;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Sites;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/**
 * What the rows of one slot's "survey" observation share. All of it follows from the present view.
 * Routes that depend on where units stand are made when a row first needs them.
 */
final class Survey {
    /** Enemies other than intruders count as this much farther. */
    private static final int DISTANT_STEPS = 8;
    /** A site for a further Base is sought once the nearest pile is so far from one. */
    private static final int LONG_HAUL = 6;

    /** A place for a building, the worker who could start there first, and the route to its side. */
    static final class Site {
        int cell;
        Piece builder;
        final Field route;

        Site(Grid grid) {
            route = new Field(grid);
        }
    }

    final Scene scene;
    final Terrain terrain;
    final Threats threats;
    final Posts posts;
    final Site barracksSite;
    final Site baseSite;

    private final Sites sites;
    private final Field toEnemies;
    private final Field toFiringCells;
    private final Field toWork;
    private boolean knowsEnemies;
    private int firingRange;

    Survey(Setup setup) {
        scene = new Scene(setup, 0);
        terrain = new Terrain(scene);
        threats = new Threats(scene, terrain);
        posts = new Posts(scene, terrain);
        sites = new Sites(scene, terrain, posts.lanes);
        barracksSite = new Site(scene.grid);
        baseSite = new Site(scene.grid);
        toEnemies = new Field(scene.grid, scene.toll);
        toFiringCells = new Field(scene.grid, scene.toll);
        toWork = new Field(scene.grid, scene.toll);
    }

    void take(Board view, int player, boolean newMap) {
        if (newMap) {
            scene.readMap(view, player);
            terrain.forget();
        }
        scene.read(view);
        terrain.update();
        threats.survey();
        posts.count();
        posts.assign(posts.room);
        knowsEnemies = false;
        firingRange = -1;
        UnitType barracks = scene.roles.barracks;
        UnitType base = scene.roles.depot;
        choose(barracksSite, barracks != null && scene.funds >= barracks.cost() ? sites.forBarracks() : Grid.NOWHERE);
        boolean isFirst = scene.own.planned(base) == 0;
        boolean seeksBase = base != null && (isFirst || terrain.haul >= LONG_HAUL);
        choose(baseSite, seeksBase ? sites.forDepot(isFirst) : Grid.NOWHERE);
    }

    Field toEnemies() {
        if (!knowsEnemies) {
            knowsEnemies = true;
            toEnemies.begin(terrain.ground);
            toEnemies.addGoals(threats.intruders, 0);
            toEnemies.addGoals(scene.enemy.mobile, DISTANT_STEPS);
            toEnemies.addGoals(scene.enemy.buildings, DISTANT_STEPS);
        }
        return toEnemies;
    }

    /** Null unless the piece shoots, and has no route to an enemy. */
    Field toFiringCells(Piece piece) {
        int range = piece.type.attackRange();
        if (range < 2 || toEnemies().at(piece.cell) < Field.FAR) {
            return null;
        }
        if (firingRange != range) {
            firingRange = range;
            toFiringCells.begin(terrain.ground);
            scene.addFiringCells(toFiringCells, range);
        }
        return toFiringCells;
    }

    /** With a load to a Base, and otherwise to the pile of the piece's post; or null. Valid until the next call. */
    Field toWork(Piece piece) {
        if (piece.load == 0 && !piece.gathers()) {
            return null;
        }
        toWork.begin(terrain.ground);
        if (piece.load == 0) {
            toWork.addGoal(posts.lanes.face[piece.lane], 0);
        }
        for (int i = 0; piece.load > 0 && i < scene.own.buildings.count; i++) {
            if (scene.own.buildings.pieces[i].type.isStockpile()) {
                toWork.addGoal(scene.own.buildings.pieces[i].cell, 0);
            }
        }
        return toWork;
    }

    private void choose(Site site, int cell) {
        site.cell = cell;
        site.builder = cell == Grid.NOWHERE ? null : sites.builderFor(cell, site.route);
    }
}
