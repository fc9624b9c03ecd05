package gridarena.microrts.survey;

import gridarena.microrts.rules.Grid;

/** Distances between the things that cannot move. A function of the scene's layout, kept until that changes. */
public final class Terrain {
    /** With a gap of up to so many steps, workers cross it long before a first soldier can be out. */
    private static final int CLOSE_GAP = 12;

    /** By cell: BLOCKED or FAR, for a {@link Field} to begin on. */
    public final int[] ground;
    /** From the player's buildings, its depots, the piles and the enemy's buildings. */
    public final Field fromHome;
    public final Field fromDepots;
    public final Field fromPiles;
    public final Field fromEnemy;
    /** By cell: a number that it shares with the cells that can be walked to from it. */
    public final int[] region;
    /** By pile: whether a depot of the player's has a route to it, and the enemy is no nearer. */
    public final boolean[] isOurs;
    /** The walk between the two players' nearest buildings, or FAR. */
    public int gap;
    /** The walk from a depot to the nearest pile, or FAR. */
    public int haul;
    /** Goes up whenever the distances change. */
    public int version;

    private final Scene scene;
    private final int[] pending;
    private long layout;
    private boolean valid;

    public Terrain(Scene scene) {
        this.scene = scene;
        Grid grid = scene.grid;
        ground = new int[grid.size];
        region = new int[grid.size];
        pending = new int[grid.size];
        isOurs = new boolean[scene.piles.pieces.length];
        fromHome = new Field(grid);
        fromDepots = new Field(grid);
        fromPiles = new Field(grid);
        fromEnemy = new Field(grid);
    }

    public void forget() {
        valid = false;
    }

    public void update() {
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
        for (int i = 0; i < scene.piles.count; i++) {
            int steps = fromDepots.beside(scene.piles.pieces[i].cell);
            isOurs[i] = steps < Field.FAR && steps <= fromEnemy.beside(scene.piles.pieces[i].cell);
        }
        System.arraycopy(ground, 0, region, 0, ground.length);
        for (int cell = 0; cell < region.length; cell++) {
            if (region[cell] == Field.FAR) {
                fillRegion(cell);
            }
        }
    }

    public boolean isClose() {
        return gap <= CLOSE_GAP;
    }

    /** Whether the enemy has buildings, but none that can be walked to. */
    public boolean isCutOff() {
        return gap == Field.FAR && scene.enemy.buildings.count > 0;
    }

    public boolean isOpen(int cell) {
        return ground[cell] != Field.BLOCKED;
    }

    /** Whether the enemy cannot walk to the cell, but could shoot at it from its own side. */
    public boolean isOverlooked(int cell) {
        if (scene.roles.shooter == null || fromEnemy.at(cell) < Field.FAR) {
            return false;
        }
        int range = scene.roles.shooter.attackRange();
        for (int dy = -range; dy <= range; dy++) {
            for (int dx = -range; dx <= range; dx++) {
                int post = scene.cellOrNowhere(scene.grid.x(cell) + dx, scene.grid.y(cell) + dy);
                if (dx * dx + dy * dy <= range * range && fromEnemy.at(post) < Field.FAR) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether a side of the cell lies in the region. */
    public boolean touches(int cell, int wanted) {
        for (int direction = 0; direction < 4; direction++) {
            if (region[scene.grid.neighbour(cell, direction)] == wanted) {
                return true;
            }
        }
        return false;
    }

    public int openSides(int cell) {
        int open = 0;
        for (int direction = 0; direction < 4; direction++) {
            open += isOpen(scene.grid.neighbour(cell, direction)) ? 1 : 0;
        }
        return open;
    }

    private void fillRegion(int first) {
        region[first] = pending[0] = first;
        for (int count = 1; count > 0; ) {
            int cell = pending[--count];
            for (int direction = 0; direction < 4; direction++) {
                int next = scene.grid.neighbour(cell, direction);
                if (region[next] == Field.FAR) {
                    region[next] = first;
                    pending[count++] = next;
                }
            }
        }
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
