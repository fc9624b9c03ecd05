package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Group;
import gridarena.microrts.survey.Lanes;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;

/**
 * The "survey" observation. A row begins with features that have no direction, and ends with the same
 * features for each of the four steps. {@code survey_features.py} names them.
 */
final class SurveyObserver extends RowObserver {
    private static final int ENEMY_FEATURES = 26;
    private static final int ALLIES = 3;
    private static final int ALLY_FEATURES = 13;
    /** The enemies whose place is given for each step. */
    private static final int ENEMIES_PLACED = 3;
    private static final int ROUTES = 8;
    private static final int AHEAD_STEPS = 8;
    private static final int GROUP_STEPS = 5;
    private static final int YARD_STEPS = 3;

    private final Survey survey;
    private final Scene scene;
    private final Terrain terrain;
    private final Lanes lanes;
    private final Grid grid;
    private final SurveyFights fights;
    private final Piece[] enemies = new Piece[Nearest.COUNT];
    private final Piece[] allies = new Piece[Nearest.COUNT];
    private final int[] found = new int[Nearest.COUNT];
    /** By route: the distance from each of the unit's neighbouring cells, and the least of them. */
    private final int[][] distances = new int[ROUTES][4];
    private final int[] least = new int[ROUTES];
    private Piece self;

    SurveyObserver(Setup setup, SlotGroup side, int slot, UnitActions actionFormat) {
        super(side, slot, actionFormat);
        survey = new Survey(setup);
        scene = survey.scene;
        terrain = survey.terrain;
        lanes = survey.posts.lanes;
        grid = setup.grid();
        fights = new SurveyFights(scene);
    }

    @Override
    void writeShared(boolean newMap, Scratch scratch) {
        survey.take(view, player, newMap);
        SurveyTotals.write(survey, view, row);
    }

    @Override
    void writeUnit(int unit, int[] nearest, int firstEnemy) {
        self = pieceOf(unit);
        Nearest.find(view, unit, player, found, 0);
        for (int rank = 0; rank < Nearest.COUNT; rank++) {
            enemies[rank] = pieceOf(nearest[firstEnemy + rank]);
            allies[rank] = pieceOf(found[rank]);
        }
        fights.gather(self);
        writeSelf();
        writeSite(survey.barracksSite);
        writeSite(survey.baseSite);
        writeDistances();
        writeOdds(true);
        writeOdds(false);
        fights.writeDanger(self.cell, 0, row);
        for (Piece enemy : enemies) {
            writeEnemy(enemy);
        }
        for (int rank = 0; rank < ALLIES; rank++) {
            writeAlly(allies[rank]);
        }
        for (int rank = 0; rank < 4; rank++) {
            writeStep(scene.direction(rank));
        }
    }

    private Piece pieceOf(int unit) {
        return unit == Units.NONE ? null : scene.pieceAt[view.units.cell[unit]];
    }

    private void writeSelf() {
        int incoming = 0;
        for (int i = 0; i < scene.enemy.mobile.count; i++) {
            Piece enemy = scene.enemy.mobile.pieces[i];
            incoming += enemy.action == Action.attack(self.cell) ? Math.min(enemy.type.minDamage(), 1000) : 0;
        }
        row.type(self.type.id());
        row.count(self.hp, 10);
        row.count(self.load, 1);
        row.count(incoming, 4);
        row.flag(incoming >= self.hp);
        row.flag(fights.partingDamage() >= self.hp);
        row.flag(self.gathers());
        row.flags(self.gathers() && self.post < 4 ? 1 << self.post : 0, 4);
        row.count(self.gathers() ? self.post : 0, 8);
        row.count(self.gathers() ? lanes.length[self.lane] : 0, 12);
        row.flag(isOnOwnLane());
        row.flag(survey.posts.isWorked(self.cell));
        int open = 0;
        int filled = 0;
        for (int dy = -YARD_STEPS; dy <= YARD_STEPS; dy++) {
            for (int reach = YARD_STEPS - Math.abs(dy), dx = -reach; dx <= reach; dx++) {
                int cell = scene.cellOrNowhere(self.x + dx, self.y + dy);
                if (terrain.isOpen(cell)) {
                    open++;
                    filled += scene.pieceAt[cell] != null && scene.pieceAt[cell].owner == player ? 1 : 0;
                }
            }
        }
        row.count(open, 25);
        row.count(16 * filled / Math.max(1, open), 12);
    }

    private boolean isOnOwnLane() {
        return self.gathers() && lanes.laneAt[self.cell] == self.lane;
    }

    /** The way on along the unit's own lane, or −1. */
    private int laneDirection() {
        if (!isOnOwnLane() || self.load > 0 && self.cell == lanes.dock[self.lane]) {
            return -1;
        }
        return (self.load > 0 ? lanes.homeward : lanes.outward)[self.cell];
    }

    private void writeSite(Survey.Site site) {
        boolean isBuilder = site.builder == self;
        row.flag(isBuilder);
        row.count(isBuilder ? site.route.at(self.cell) : 0, 12);
        row.flag(isBuilder && grid.direction(self.cell, site.cell) >= 0
                && site.route.at(self.cell) >= lanes.obstruction(self.cell));
    }

    private void writeDistances() {
        boolean walks = self.type.canMove();
        measure(0, terrain.fromPiles);
        measure(1, terrain.fromHome);
        measure(2, terrain.fromEnemy);
        measure(3, survey.toEnemies());
        measure(4, walks ? survey.toFiringCells(self) : null);
        measure(5, walks ? survey.toWork(self) : null);
        measure(6, survey.barracksSite.builder == self ? survey.barracksSite.route : null);
        measure(7, survey.baseSite.builder == self ? survey.baseSite.route : null);
        for (int route = 0; route < 6; route++) {
            row.flag(least[route] < Field.FAR);
            row.count(least[route] < Field.FAR ? least[route] : 0, 32);
            row.count(6 - least[route], 6);
        }
    }

    private void measure(int route, Field field) {
        least[route] = Field.FAR;
        for (int direction = 0; direction < 4; direction++) {
            int steps = field == null ? Field.FAR : field.at(grid.neighbour(self.cell, direction));
            distances[route][direction] = steps;
            least[route] = Math.min(least[route], steps);
        }
    }

    /** The enemies round the nearest one, against the friends who would meet it with the unit. */
    private void writeOdds(boolean ofSoldiers) {
        Group mobile = scene.enemy.mobile;
        Piece foe = null;
        int steps = AHEAD_STEPS + 1;
        for (int i = 0; i < mobile.count; i++) {
            Piece enemy = mobile.pieces[i];
            if (enemy.type.isSoldier() == ofSoldiers && self.manhattan(enemy) < steps
                    && terrain.region[enemy.cell] == terrain.region[self.cell]) {
                steps = self.manhattan(enemy);
                foe = enemy;
            }
        }
        double theirs = foe == null ? 0 : mobile.strengthNear(foe, GROUP_STEPS);
        double ours = foe == null ? 0 : scene.own.mobile.strengthNear(foe, steps + 2);
        row.count(AHEAD_STEPS + 1 - steps, AHEAD_STEPS);
        row.count((int) (theirs / 2), 24);
        row.count((int) (ours / 2), 24);
        row.signed(foe == null ? 0 : (int) (24 * (ours - theirs) / (ours + theirs)), 12);
        row.count(foe == null ? 0 : 7 - terrain.fromHome.at(foe.cell), 6);
    }

    private void writeEnemy(Piece enemy) {
        if (enemy == null) {
            row.zeros(ENEMY_FEATURES);
            return;
        }
        UnitType type = self.type;
        int next = scene.nextCell(enemy);
        int dx = Math.abs(grid.x(next) - self.x);
        int dy = Math.abs(grid.y(next) - self.y);
        boolean inRange = type.canAttack() && grid.within(self.cell, enemy.cell, type.attackRange());
        writeNeighbour(enemy);
        row.count(6 - Math.max(dx, dy), 5);
        row.count(3 - Math.min(dx, dy), 3);
        row.signed(dx + dy - self.manhattan(enemy), 1);
        row.flag(enemy.is(Action.PRODUCE));
        row.flag(enemy.ticksLeft < type.moveTime());
        row.flag(enemy.ticksLeft == type.moveTime());
        row.flag(inRange);
        row.flag(inRange && enemy.staysFor(type.attackTime()));
        row.flag(type.canAttack() && type.minDamage() >= enemy.hp - enemy.incoming);
        row.flag(enemy.incoming >= enemy.hp);
        row.flag(enemy.action == Action.attack(self.cell));
        row.flag(type.canAttack() && grid.within(self.cell, next, type.attackRange()));
        row.flag(enemy.type.canAttack() && grid.within(self.cell, next, enemy.type.attackRange()));
        row.count(fights.friendsInRangeOf(next), 3);
        row.flag(enemy.is(Action.HARVEST) || enemy.load > 0);
    }

    private void writeAlly(Piece ally) {
        if (ally == null) {
            row.zeros(ALLY_FEATURES);
            return;
        }
        writeNeighbour(ally);
        Piece enemy = enemies[0];
        row.signed(enemy == null ? 0 : grid.manhattan(scene.nextCell(ally), enemy.cell) - self.manhattan(enemy), 3);
        row.flag(ally.gathers());
    }

    private void writeNeighbour(Piece other) {
        row.count(12 - self.manhattan(other), 11);
        row.type(other.type.id());
        row.count(other.hp, 10);
        row.flag(other.is(Action.MOVE));
        row.flag(other.is(Action.ATTACK));
        row.count(other.ticksLeft, 12);
    }

    private void writeStep(int direction) {
        int cell = grid.neighbour(self.cell, direction);
        Piece there = scene.pieceAt[cell];
        boolean isOpen = terrain.isOpen(cell);
        row.flag(!isOpen);
        row.flag(scene.taken[cell]);
        row.flag(there != null && there.owner == player && there.type.canMove());
        row.flag(there != null && there.owner == player && there.isResting());
        row.flag(scene.isEnemy(there));
        for (int route = 0; route < ROUTES; route++) {
            int extra = least[route] == Field.FAR ? Field.FAR : distances[route][direction] - least[route];
            row.flag(extra == 0);
            row.count(4 - extra, 4);
        }
        row.flag(direction == laneDirection());
        row.flag(survey.posts.isWorked(cell));
        row.flag(cell == survey.barracksSite.cell && survey.barracksSite.builder != null);
        row.flag(cell == survey.baseSite.cell && survey.baseSite.builder != null);
        int exits = 0;
        for (int side = 0; isOpen && side < 4; side++) {
            exits += scene.taken[grid.neighbour(cell, side)] ? 0 : 1;
        }
        int run = 0;
        for (int ahead = cell; run < 4 && terrain.isOpen(ahead); ahead = grid.neighbour(ahead, direction)) {
            run++;
        }
        row.count(isOpen ? terrain.openSides(cell) : 0, 4);
        row.count(exits, 3);
        row.count(run, 4);
        fights.writeDanger(cell, self.type.moveTime(), row);
        for (int rank = 0; rank < ENEMIES_PLACED; rank++) {
            writePlace(enemies[rank], direction);
        }
        writePlace(allies[0], direction);
    }

    /** Where another unit will be, along a direction and across it. */
    private void writePlace(Piece other, int direction) {
        int next = other == null ? self.cell : scene.nextCell(other);
        int dx = grid.x(next) - self.x;
        int dy = grid.y(next) - self.y;
        int along = dx * Grid.dx(direction) + dy * Grid.dy(direction);
        row.signed(along, 1);
        row.signed(along, 5);
        row.count(Math.abs(dx * Grid.dy(direction) - dy * Grid.dx(direction)), 4);
    }
}
