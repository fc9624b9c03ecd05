package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;

/** Where the units that do not gather go: against intruders, to posts in front of home, or at the enemy. */
final class Army {
    /** It attacks with this share of the enemy's strength, in percent, plus the cost of a lead. */
    private static final int ATTACK_PERCENT = 120;
    private static final int ATTACK_LEAD = 2;
    /** An enemy worker's part in that strength, in percent. */
    private static final int WORKER_PERCENT = 50;
    /** From this tick on it no longer waits to be stronger. */
    private static final int LATE_TICK = 2500;
    /** In an attack, goals other than intruders count as this much farther. */
    private static final int UNIT_HANDICAP = 8;
    private static final int BUILDING_HANDICAP = 8;
    /** Posts lie this far from the buildings, and at most so many steps off the enemy's shortest way in. */
    private static final int POST_MIN_STEPS = 2;
    private static final int POST_MAX_STEPS = 3;
    private static final int POST_DETOUR = 2;
    private static final int WORKERS_FOLLOW = 1;

    boolean attacks;

    private final Scene scene;
    private final Terrain terrain;
    private final Threats threats;
    private final Memory memory;
    private final Walker walker;
    private final Field toEnemies;
    private final Field toPosts;
    /** For goals that few units need: a firing position, or a cell to search. */
    private final Field spare;
    private final int[] posts;
    private int postCount;
    private int postsVersion;
    private boolean knowsEnemies;
    private boolean knowsPosts;

    Army(Scene scene, Terrain terrain, Threats threats, Memory memory, Walker walker) {
        this.scene = scene;
        this.terrain = terrain;
        this.threats = threats;
        this.memory = memory;
        this.walker = walker;
        toEnemies = new Field(scene.grid, scene.toll);
        toPosts = new Field(scene.grid, scene.toll);
        spare = new Field(scene.grid, scene.toll);
        posts = new int[scene.grid.width * scene.grid.height];
    }

    /** {@code grows} tells whether waiting would bring more units. */
    void survey(boolean grows) {
        knowsEnemies = knowsPosts = false;
        long own = 100L * scene.own.armyCost();
        for (int i = 0; i < scene.own.mobile.count; i++) {
            Piece piece = scene.own.mobile.pieces[i];
            own += piece.type.canHarvest() && !piece.gathers && !piece.is(Action.PRODUCE) ? WORKER_PERCENT : 0;
        }
        long theirs = 100L * scene.enemy.armyCost();
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            theirs += scene.enemy.mobile.pieces[i].type.canHarvest() ? WORKER_PERCENT : 0;
        }
        attacks = !grows || scene.time >= LATE_TICK || terrain.gap == Field.FAR
                || own >= theirs * ATTACK_PERCENT / 100 + 100 * ATTACK_LEAD;
    }

    int march(Piece piece) {
        int step = attacks || threats.intruders.count > 0 ? walker.follow(toEnemies(), piece) : Action.NONE;
        if (step == Action.NONE && attacks && piece.type.attackRange() > 1) {
            step = approachToShoot(piece);
        }
        if (step == Action.NONE && attacks && scene.foggy) {
            step = search(piece);
        }
        return step != Action.NONE ? step : guard(piece);
    }

    /** Under fog: a step toward the nearest cell that has not been seen, or NONE. */
    int search(Piece piece) {
        spare.begin(terrain.ground);
        for (int y = 0; y < scene.height; y++) {
            for (int cell = scene.grid.cell(0, y), end = cell + scene.width; cell < end; cell++) {
                if (!memory.hasSearched(cell) && terrain.isOpen(cell)) {
                    spare.addGoal(cell, 0);
                }
            }
        }
        int step = walker.follow(spare, piece);
        if (step == Action.NONE && terrain.openSides(piece.cell) > 0) {
            memory.searchAnew();
        }
        return step;
    }

    private Field toEnemies() {
        if (!knowsEnemies) {
            knowsEnemies = true;
            toEnemies.begin(terrain.ground);
            aimAt(threats.intruders, 0);
            if (attacks) {
                aimAt(scene.enemy.mobile, UNIT_HANDICAP);
                aimAt(scene.enemy.buildings, BUILDING_HANDICAP);
            }
        }
        return toEnemies;
    }

    private void aimAt(Group enemies, int handicap) {
        for (int i = 0; i < enemies.count; i++) {
            toEnemies.addGoal(enemies.pieces[i].cell, handicap);
        }
    }

    /** For enemies that cannot be walked up to: a step toward a cell from which one can be shot. */
    private int approachToShoot(Piece piece) {
        Grid grid = scene.grid;
        int range = piece.type.attackRange();
        spare.begin(terrain.ground);
        for (int i = 0; i < scene.all.count; i++) {
            Piece enemy = scene.all.pieces[i];
            for (int dy = -range; scene.isEnemy(enemy) && dy <= range; dy++) {
                for (int dx = -range; dx <= range; dx++) {
                    if (dx * dx + dy * dy <= range * range && scene.contains(enemy.x + dx, enemy.y + dy)
                            && !scene.taken[grid.cell(enemy.x + dx, enemy.y + dy)]) {
                        spare.addGoal(grid.cell(enemy.x + dx, enemy.y + dy), 0);
                    }
                }
            }
        }
        return walker.follow(spare, piece);
    }

    private int guard(Piece piece) {
        if (isPost(piece.cell)) {
            return Walker.STAY;
        }
        if (!knowsPosts) {
            knowsPosts = true;
            listPosts();
            toPosts.begin(terrain.ground);
            for (int i = 0; i < postCount; i++) {
                if (!scene.taken[posts[i]]) {
                    toPosts.addGoal(posts[i], 0);
                }
            }
        }
        int step = walker.follow(toPosts, piece);
        if (step != Action.NONE) {
            return step;
        }
        boolean inTheWay = terrain.fromHome.at(piece.cell) < POST_MIN_STEPS || terrain.isLane(piece.cell, 1);
        return inTheWay ? walker.wander(piece) : Walker.STAY;
    }

    private void listPosts() {
        if (postsVersion != terrain.version) {
            postsVersion = terrain.version;
            postCount = 0;
            for (int cell = 0; cell < scene.grid.size; cell++) {
                if (isPost(cell)) {
                    posts[postCount++] = cell;
                }
            }
        }
    }

    private boolean isPost(int cell) {
        int steps = terrain.fromHome.at(cell);
        return steps >= POST_MIN_STEPS && steps <= POST_MAX_STEPS && !terrain.isLane(cell, 0)
                && (terrain.gap == Field.FAR || steps + terrain.fromEnemy.at(cell) <= terrain.gap + POST_DETOUR);
    }
}
