package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Group;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;

/** The features of the "survey" observation on who can strike whom, and when. They take all ground to be open. */
final class SurveyFights {
    private static final int RADIUS = 8;
    /** Beyond so many ticks a danger is not shown. */
    private static final int HORIZON = 24;
    private static final int MOST_STEPS = 3;
    private static final int NEVER = 1 << 20;

    /** Units near the one being written, and those about to be made there, where their actions end. */
    private static final class Party {
        private static final int CAPACITY = 32;
        final UnitType[] type = new UnitType[CAPACITY];
        final int[] x = new int[CAPACITY];
        final int[] y = new int[CAPACITY];
        final int[] hp = new int[CAPACITY];
        final int[] ready = new int[CAPACITY];
        int count;

        /** The steps that one of them needs to have a cell in range, up to MOST_STEPS. */
        int stepsTo(int member, int cellX, int cellY) {
            return stepsIntoRange(x[member] - cellX, y[member] - cellY, type[member].attackRange());
        }

        int ticksTo(int member, int steps) {
            return steps == MOST_STEPS ? NEVER : Math.min(NEVER, ready[member] + steps * type[member].moveTime());
        }
    }

    private final Scene scene;
    private final Party friends = new Party();
    private final Party foes = new Party();
    private Piece self;

    SurveyFights(Scene scene) {
        this.scene = scene;
    }

    void gather(Piece piece) {
        self = piece;
        friends.count = foes.count = 0;
        enlist(foes, scene.enemy.mobile);
        enlist(foes, scene.enemy.buildings);
        if (foes.count > 0) {
            enlist(friends, scene.own.mobile);
            enlist(friends, scene.own.buildings);
        }
    }

    /** What would await the unit on a cell that it reaches in {@code arrival} ticks. */
    void writeDanger(int cell, int arrival, FeatureRow row) {
        int x = scene.grid.x(cell);
        int y = scene.grid.y(cell);
        int before = 0;
        int together = 0;
        int after = 0;
        int oneStepAway = 0;
        int first = NEVER;
        int second = NEVER;
        int damageAtOnce = 0;
        int damageSoon = 0;
        int damageLater = 0;
        int targets = 0;
        int outdrawn = 0;
        int kills = 0;
        int nearTargets = 0;
        int firstFoe = -1;
        for (int i = 0; i < foes.count; i++) {
            int steps = foes.stepsTo(i, x, y);
            int lag = foes.ticksTo(i, steps) - arrival;
            int damage = Math.min(foes.type[i].maxDamage(), NEVER);
            before += steps == 0 && lag < 0 ? 1 : 0;
            together += steps == 0 && lag == 0 ? 1 : 0;
            after += steps == 0 && lag > 0 ? 1 : 0;
            oneStepAway += steps == 1 ? 1 : 0;
            firstFoe = lag < first ? i : firstFoe;
            second = Math.min(second, Math.max(first, lag));
            first = Math.min(first, lag);
            damageAtOnce += lag <= 0 ? damage : 0;
            damageSoon += lag <= self.type.attackTime() ? damage : 0;
            damageLater += lag <= HORIZON / 2 ? damage : 0;
            int own = self.type.canAttack()
                    ? stepsIntoRange(foes.x[i] - x, foes.y[i] - y, self.type.attackRange()) : MOST_STEPS;
            targets += own == 0 ? 1 : 0;
            outdrawn += own == 0 && lag > 0 ? 1 : 0;
            kills += own == 0 && lag > 0 && foes.hp[i] <= self.type.minDamage() ? 1 : 0;
            nearTargets += own == 1 ? 1 : 0;
        }
        row.count(before, 2);
        row.count(together, 2);
        row.count(after, 2);
        row.count(oneStepAway, 2);
        row.count(HORIZON - first, 32);
        row.count(HORIZON - second, 32);
        row.flag(damageAtOnce >= self.hp);
        row.flag(damageSoon >= self.hp);
        row.flag(damageLater >= self.hp);
        row.count(damageLater, 8);
        row.count(targets, 2);
        row.count(outdrawn, 2);
        row.count(kills, 2);
        row.count(nearTargets, 2);
        writeSupport(x, y, first < HORIZON ? firstFoe : -1, arrival + first, row);
    }

    /** The damage that can land on the unit before a step would take it away. */
    int partingDamage() {
        int damage = 0;
        for (int i = 0; i < foes.count; i++) {
            int lands = foes.ticksTo(i, foes.stepsTo(i, self.x, self.y)) + foes.type[i].attackTime();
            damage += lands < self.type.moveTime() ? Math.min(foes.type[i].maxDamage(), NEVER) : 0;
        }
        return damage;
    }

    /** How many friends will have a cell in range when their actions end. */
    int friendsInRangeOf(int cell) {
        int count = 0;
        for (int i = 0; i < friends.count; i++) {
            count += friends.stepsTo(i, scene.grid.x(cell), scene.grid.y(cell)) == 0 ? 1 : 0;
        }
        return count;
    }

    /** The friends beside a cell, and those who could answer the foe that gets to it first. */
    private void writeSupport(int x, int y, int foe, int contact, FeatureRow row) {
        int beside = 0;
        int inTime = 0;
        int soon = 0;
        for (int i = 0; i < friends.count; i++) {
            beside += Math.abs(friends.x[i] - x) + Math.abs(friends.y[i] - y) <= 2 ? 1 : 0;
            int ticks = foe < 0 ? NEVER : friends.ticksTo(i, friends.stepsTo(i, foes.x[foe], foes.y[foe]));
            inTime += foe >= 0 && ticks <= contact ? 1 : 0;
            soon += foe >= 0 && ticks <= contact + HORIZON / 2 ? 1 : 0;
        }
        row.count(beside, 3);
        row.count(inTime, 2);
        row.count(soon, 3);
    }

    private void enlist(Party party, Group group) {
        Grid grid = scene.grid;
        for (int i = 0; i < group.count && party.count < Party.CAPACITY; i++) {
            Piece piece = group.pieces[i];
            if (piece == self || piece.manhattan(self) > RADIUS) {
                continue;
            }
            boolean unborn = !piece.type.canMove() && piece.is(Action.PRODUCE);
            UnitType type = unborn ? scene.table.get(Action.product(piece.action)) : piece.type;
            if (type.canAttack()) {
                int cell = unborn ? scene.destination(piece) : scene.nextCell(piece);
                party.type[party.count] = type;
                party.x[party.count] = grid.x(cell);
                party.y[party.count] = grid.y(cell);
                party.hp[party.count] = unborn ? type.hp() : piece.hp - piece.incoming;
                party.ready[party.count++] = Math.min(NEVER, piece.ticksLeft);
            }
        }
    }

    private static int stepsIntoRange(int dx, int dy, int range) {
        int a = Math.abs(dx);
        int b = Math.abs(dy);
        int steps = 0;
        for (; steps < MOST_STEPS && a * a + b * b > range * range; steps++) {
            if (a > b) {
                a--;
            } else {
                b--;
            }
        }
        return steps;
    }
}
