package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Units;
import java.nio.ByteBuffer;

/**
 * One choice for each unit that can do more than wait, oldest unit first. Player 1's directions are
 * turned by 180°, so that both seats look alike.
 */
final class UnitActions extends ActionFormat {
    static final int ENEMIES = Nearest.COUNT;

    private static final int FIRST_MOVE = 1;
    private static final int HARVEST = 5;
    private static final int RETURN = 6;
    /** Four directions for each of the types 1 to 6. */
    private static final int FIRST_PRODUCE = 7;
    private static final int FIRST_ATTACK = 31;

    /** ENEMIES entries for each actor: its nearest enemies, which are what it can choose to attack. */
    final int[] enemies;
    private final long[] shownChoices;
    private final ByteBuffer unitCells;
    private final int firstCell;
    private final int ticksPerStep;
    private int shownCount;

    UnitActions(Setup setup, SlotGroup side, int slot, ActorList listed, int ticksPerStep) {
        super(setup, side, slot, listed, false);
        this.ticksPerStep = ticksPerStep;
        int rows = side.encoding().rows();
        enemies = new int[rows * ENEMIES];
        shownChoices = new long[rows];
        unitCells = side.buffers().unitCells();
        firstCell = slot * rows;
    }

    /** Converts between a player's directions and the map's, either way. */
    static int turned(int direction, int player) {
        return direction ^ 2 * player;
    }

    /** See {@link ActionArray#gather}. */
    static boolean gather(ActionArray array, ActorList list) {
        long faults = 0;
        for (int actor = 0; actor < list.count; actor++) {
            long choice = array.get(list.rows[actor], 0);
            faults |= array.fault(choice, 0);
            list.answers[actor] = (int) choice;
        }
        return faults >= 0;
    }

    @Override
    void writeMasks(Board view, int player) {
        int rows = shownChoices.length;
        if (count > rows) {
            takeTurns(view.time / ticksPerStep, rows);
        }
        for (int row = 0; row < Math.max(count, shownCount); row++) {
            long choices = row < count ? choices(view, player, row) : 0;
            Bits.write(masks, rowStart(row), choices, maskWidth);
            shownChoices[row] = choices;
            int cell = row < count ? view.grid.index(view.units.cell[actors[row]]) : -1;
            unitCells.putInt((firstCell + row) * Integer.BYTES, cell);
        }
        shownCount = count;
    }

    @Override
    int row(int actor) {
        return actor;
    }

    @Override
    int decode(Board view, int player, int actor, int place) {
        int choice = answer(place);
        if (choice >= FIRST_ATTACK) {
            int enemy = enemies[actor * ENEMIES + choice - FIRST_ATTACK];
            return Action.attack(enemy == Units.NONE ? Grid.NOWHERE : view.units.cell[enemy]);
        }
        if (choice >= FIRST_PRODUCE) {
            return Action.produce(turned((choice - FIRST_PRODUCE) % 4, player), 1 + (choice - FIRST_PRODUCE) / 4);
        }
        if (choice >= HARVEST) {
            int kind = choice == HARVEST ? Action.HARVEST : Action.RETURN;
            int first = Integer.numberOfTrailingZeros(directions(options[actor], kind, player)) & 3;
            return Action.toward(kind, turned(first, player));
        }
        return Action.toward(Action.MOVE, turned(choice - FIRST_MOVE, player));
    }

    @Override
    void encode(Board view, int player, int actor, int action, ActionArray out, int row) {
        int direction = turned(Action.direction(action), player);
        int choice = switch (Action.kind(action)) {
            case Action.MOVE -> FIRST_MOVE + direction;
            case Action.HARVEST -> HARVEST;
            case Action.RETURN -> RETURN;
            case Action.PRODUCE -> FIRST_PRODUCE + 4 * (Action.product(action) - 1) + direction;
            case Action.ATTACK -> attackOn(view, actor, Action.target(action));
            default -> Action.WAIT;
        };
        out.set(row, 0, choice * (int) (shownChoices[actor] >> choice & 1));
    }

    @Override
    void sample(Rng rng, int actor, ActionArray out, int row) {
        out.set(row, 0, randomBit(rng, shownChoices[actor]));
    }

    /**
     * Keeps {@code rows} of the actors, oldest first. The others stay idle. Each step's window begins
     * where the last one's ended, and wraps round, so every unit is asked equally often.
     */
    private void takeTurns(int step, int rows) {
        int first = (int) ((long) step * rows % count);
        int wrapped = Math.max(0, first + rows - count);
        System.arraycopy(actors, first, actors, wrapped, rows - wrapped);
        System.arraycopy(options, first, options, wrapped, rows - wrapped);
        count = rows;
    }

    private int attackOn(Board view, int actor, int cell) {
        for (int rank = 0; rank < ENEMIES; rank++) {
            int enemy = enemies[actor * ENEMIES + rank];
            if (enemy != Units.NONE && view.units.cell[enemy] == cell) {
                return FIRST_ATTACK + rank;
            }
        }
        return Action.WAIT;
    }

    private long choices(Board view, int player, int actor) {
        long legal = options[actor];
        long choices = 1 | directions(legal, Action.MOVE, player) << FIRST_MOVE;
        choices |= Legal.has(legal, Action.HARVEST) ? 1 << HARVEST : 0;
        choices |= Legal.has(legal, Action.RETURN) ? 1 << RETURN : 0;
        long sites = directions(legal, Action.PRODUCE, player);
        for (long products = Legal.products(legal); products != 0; products &= products - 1) {
            choices |= sites << FIRST_PRODUCE + 4 * (Long.numberOfTrailingZeros(products) - 1);
        }
        Nearest.find(view, actors[actor], 1 - player, enemies, actor * ENEMIES);
        for (int rank = 0; Legal.has(legal, Action.ATTACK) && rank < ENEMIES; rank++) {
            int enemy = enemies[actor * ENEMIES + rank];
            if (enemy != Units.NONE && Legal.isTarget(view, actors[actor], enemy)) {
                choices |= 1L << FIRST_ATTACK + rank;
            }
        }
        return choices;
    }

    private static int directions(long legal, int kind, int player) {
        int bits = Legal.directions(legal, kind);
        return player == 0 ? bits : (bits << 2 | bits >> 2) & 15;
    }
}
