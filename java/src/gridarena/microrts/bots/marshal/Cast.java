package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Force;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Roles;
import gridarena.microrts.survey.Scene;
import java.util.Arrays;

/** Who takes part in a {@link Skirmish}: one unit, then its nearest allies, then the nearest enemies. */
final class Cast {
    /** Each side brings up to so many units, and so many buildings, from within so many steps. */
    static final int UNITS = 5;
    private static final int UNIT_RADIUS = 6;
    static final int BUILDINGS = 2;
    private static final int BUILDING_RADIUS = 4;
    static final int CAPACITY = 1 + 2 * (UNITS + BUILDINGS);
    /** The value of each resource that something costs. A part of it goes with the hit points. */
    private static final int WORKER_VALUE = 100;
    private static final int SOLDIER_VALUE = 120;
    private static final int BUILDING_VALUE = 50;
    private static final int WOUND_PERCENT = 60;

    final Fighter[] fighters = new Fighter[CAPACITY];
    int firstEnemy;
    int count;

    private final Scene scene;
    private final Piece[] pieces = new Piece[CAPACITY];
    private final int[] distances = new int[CAPACITY];

    Cast(Scene scene) {
        this.scene = scene;
        Arrays.setAll(fighters, i -> new Fighter());
    }

    /** Units that will be made within {@code horizon} ticks take part too. */
    void gather(Piece self, int horizon) {
        pieces[0] = self;
        describe(self, fighters[0], false);
        count = 1;
        enlist(scene.own, horizon);
        firstEnemy = count;
        enlist(scene.enemy, horizon);
        for (int i = 0; i < count; i++) {
            if (pieces[i].is(Action.ATTACK) && !fighters[i].isBuilding) {
                fighters[i].aim(fighters, placeOf(Action.target(pieces[i].action)));
            }
        }
    }

    /** The place of the fighter on a cell, or NOBODY. */
    int placeOf(int cell) {
        for (int i = 0; i < count; i++) {
            if (fighters[i].cell == cell) {
                return i;
            }
        }
        return Fighter.NOBODY;
    }

    private void enlist(Force force, int horizon) {
        int firstUnit = count;
        for (int i = 0; i < force.mobile.count; i++) {
            offer(force.mobile.pieces[i], firstUnit, UNITS, UNIT_RADIUS);
        }
        for (int i = 0; i < force.buildings.count; i++) {
            Piece building = force.buildings.pieces[i];
            if (building.is(Action.PRODUCE) && building.ticksLeft < horizon) {
                offer(building, firstUnit, UNITS, UNIT_RADIUS);
            }
        }
        int firstBuilding = count;
        for (int i = 0; i < force.buildings.count; i++) {
            offer(force.buildings.pieces[i], firstBuilding, BUILDINGS, BUILDING_RADIUS);
        }
        for (int i = firstUnit; i < count; i++) {
            describe(pieces[i], fighters[i], i >= firstBuilding);
        }
    }

    /** Keeps the {@code most} nearest from place {@code first} on, in order of distance. */
    private void offer(Piece piece, int first, int most, int radius) {
        int distance = pieces[0].manhattan(piece);
        boolean full = count == first + most;
        if (piece == pieces[0] || distance > radius || full && distance >= distances[count - 1]) {
            return;
        }
        int at = full ? count - 1 : count++;
        for (; at > first && distances[at - 1] > distance; at--) {
            pieces[at] = pieces[at - 1];
            distances[at] = distances[at - 1];
        }
        pieces[at] = piece;
        distances[at] = distance;
    }

    /** Unless it takes part as a building, a building stands for the unit that it is about to put out. */
    private void describe(Piece piece, Fighter fighter, boolean asBuilding) {
        boolean unborn = !piece.type.canMove() && !asBuilding;
        UnitType type = unborn ? scene.table.get(Action.product(piece.action)) : piece.type;
        int value = Roles.price(type) * (asBuilding ? BUILDING_VALUE : type.isSoldier() ? SOLDIER_VALUE : WORKER_VALUE);
        fighter.setType(type);
        fighter.isBuilding = asBuilding;
        fighter.advances = !piece.gathers();
        fighter.flees = piece.owner == scene.player && type.attackRange() > 1 && type.canMove();
        fighter.hp = unborn ? type.hp() : piece.hp;
        fighter.hitValue = value * WOUND_PERCENT / 100 / Math.max(type.hp(), fighter.hp);
        fighter.deathValue = value - fighter.hitValue * type.hp();
        fighter.bornAt = unborn ? piece.ticksLeft : 0;
        fighter.cell = unborn ? scene.destination(piece) : piece.cell;
        fighter.x = scene.grid.x(fighter.cell);
        fighter.y = scene.grid.y(fighter.cell);
        fighter.nextCell = unborn ? fighter.cell : scene.nextCell(piece);
        fighter.nextX = scene.grid.x(fighter.nextCell);
        fighter.nextY = scene.grid.y(fighter.nextCell);
        fighter.due = asBuilding ? Fighter.NEVER : piece.ticksLeft;
        fighter.incoming = 0;
        fighter.victim = Fighter.NOBODY;
    }
}
