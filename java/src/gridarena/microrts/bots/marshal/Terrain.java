package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Grid;

/** Distances between the things that cannot move. A function of the scene's layout, kept until that changes. */
final class Terrain {
    /** By cell: BLOCKED or FAR, for a {@link Field} to begin on. */
    final int[] ground;
    /** From the bot's buildings, its depots, the piles and the enemy's buildings. */
    final Field fromHome;
    final Field fromDepots;
    final Field fromPiles;
    final Field fromEnemy;
    /** The walk between the two players' nearest buildings, or FAR. */
    int gap;
    /** The walk from a depot to the nearest pile, or FAR. */
    int haul;
    /** Goes up whenever the distances change. */
    int version;

    private final Scene scene;
    private long layout;
    private boolean valid;

    Terrain(Scene scene) {
        this.scene = scene;
        Grid grid = scene.grid;
        byte[] noTolls = new byte[grid.size];
        ground = new int[grid.size];
        fromHome = new Field(grid, noTolls);
        fromDepots = new Field(grid, noTolls);
        fromPiles = new Field(grid, noTolls);
        fromEnemy = new Field(grid, noTolls);
    }

    void forget() {
        valid = false;
    }

    void update() {
        if (valid && layout == scene.layout) {
            return;
        }
        valid = true;
        layout = scene.layout;
        version++;
        for (int cell = 0; cell < ground.length; cell++) {
            Piece piece = scene.pieceAt[cell];
            ground[cell] = scene.wall[cell] || piece != null && Scene.isFixture(piece) ? Field.BLOCKED : Field.FAR;
        }
        measure(fromHome, scene.own.buildings, false);
        measure(fromDepots, scene.own.buildings, true);
        measure(fromPiles, scene.piles, false);
        measure(fromEnemy, scene.enemy.buildings, false);
        gap = nearest(fromEnemy, scene.own.buildings);
        haul = nearest(fromDepots, scene.piles);
    }

    boolean isOpen(int cell) {
        return ground[cell] != Field.BLOCKED;
    }

    /** Whether gatherers pass here on their shortest trips, give or take some steps. */
    boolean isLane(int cell, int slack) {
        return haul < Field.FAR && fromDepots.at(cell) + fromPiles.at(cell) <= haul + slack;
    }

    int openSides(int cell) {
        int open = 0;
        for (int direction = 0; direction < 4; direction++) {
            open += isOpen(scene.grid.neighbour(cell, direction)) ? 1 : 0;
        }
        return open;
    }

    private void measure(Field field, Group goals, boolean onlyDepots) {
        field.begin(ground);
        for (int i = 0; i < goals.count; i++) {
            if (!onlyDepots || goals.pieces[i].type.isStockpile()) {
                field.addGoal(goals.pieces[i].cell, 0);
            }
        }
    }

    private static int nearest(Field field, Group fixtures) {
        int least = Field.FAR;
        for (int i = 0; i < fixtures.count; i++) {
            least = Math.min(least, field.beside(fixtures.pieces[i].cell));
        }
        return least;
    }
}
