package gridarena.microrts.survey;

import gridarena.microrts.rules.Action;

/** Weighs the enemies near home against those who could meet them. Strength is counted in workers. */
public final class Threats {
    /** An enemy within so many steps of a building is fought, and one within the second is prepared for. */
    private static final int INTRUDER_STEPS = 6;
    private static final int WARNING_STEPS = 12;
    /** A soldier is worth this many workers for each resource that it costs. */
    private static final int SOLDIER_FACTOR = 2;

    public final Group intruders;
    /** The strength of the intruders, and of all enemies that could soon be. */
    public int present;
    public int looming;
    public int loomingWorkers;
    /** By how much the player's army costs more than the enemy's, with the soldiers in production. */
    public int lead;
    /** The steps from home to the enemy's nearest soldier or building. */
    public int warning;
    /** The strength of the player's soldiers near home. */
    public int garrison;
    /** The player's workers near home that are not tied up in building. */
    public int militia;

    private final Scene scene;
    private final Terrain terrain;

    public Threats(Scene scene, Terrain terrain) {
        this.scene = scene;
        this.terrain = terrain;
        intruders = new Group(scene.all.pieces.length);
    }

    public void survey() {
        intruders.count = present = looming = loomingWorkers = garrison = militia = 0;
        lead = scene.own.plannedArmyCost() - scene.enemy.plannedArmyCost();
        warning = terrain.gap;
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            Piece enemy = scene.enemy.mobile.pieces[i];
            int steps = terrain.fromHome.at(enemy.cell);
            warning = enemy.type.isSoldier() ? Math.min(warning, steps) : warning;
            if (steps <= WARNING_STEPS && enemy.type.canAttack() && !enemy.is(Action.PRODUCE)) {
                looming += strength(enemy);
                loomingWorkers += enemy.type.isSoldier() ? 0 : 1;
                if (steps <= INTRUDER_STEPS && steps < terrain.fromEnemy.at(enemy.cell)) {
                    intruders.add(enemy);
                    present += strength(enemy);
                }
            }
        }
        for (int i = 0; i < scene.own.mobile.count; i++) {
            Piece piece = scene.own.mobile.pieces[i];
            if (terrain.fromHome.at(piece.cell) <= WARNING_STEPS && !piece.is(Action.PRODUCE)) {
                garrison += piece.type.isSoldier() ? strength(piece) : 0;
                militia += piece.type.canHarvest() ? 1 : 0;
            }
        }
    }

    /** Whether workers must help, because the soldiers alone are too weak for what looms. */
    public boolean isPressed() {
        return looming > garrison;
    }

    private static int strength(Piece piece) {
        return piece.type.isSoldier() ? SOLDIER_FACTOR * Roles.price(piece.type) : 1;
    }
}
