package gridarena.microrts.bots;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.Units;

/**
 * A rush bot's whole memory: at most one standing job for each of its units, in a sequence.
 *
 * <p>The sequence matters, because earlier jobs get the first pick of cells and stock. A new job
 * takes the place of the unit's old one, or else goes to the end. Fields are indexed by unit, and
 * other units are remembered by index and ID, since an index may be used again.
 */
final class Jobs {
    static final int NONE = 0;
    static final int MOVE = 1;
    static final int ATTACK = 2;
    static final int HARVEST = 3;
    static final int BUILD = 4;
    static final int TRAIN = 5;
    static final int TRAINED = 6;

    final int[] sequence;
    int count;
    final int[] kind;
    /** MOVE and BUILD: the cell. */
    final int[] site;
    /** BUILD and TRAIN: the type to make. */
    final int[] product;
    /** ATTACK: the victim. HARVEST: the pile, or Units.NONE. */
    final int[] target;
    final int[] depot;

    private final int[] holderId;
    private final int[] targetId;
    private final int[] depotId;

    Jobs(int capacity) {
        sequence = new int[capacity];
        kind = new int[capacity];
        site = new int[capacity];
        product = new int[capacity];
        target = new int[capacity];
        depot = new int[capacity];
        holderId = new int[capacity];
        targetId = new int[capacity];
        depotId = new int[capacity];
    }

    void clear() {
        while (count > 0) {
            kind[sequence[--count]] = NONE;
        }
    }

    /** Must come before new jobs are given, as a newborn unit may have a dead one's index. */
    void forgetTheDead(Board view) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int unit = sequence[i];
            if (view.has(unit, holderId[unit])) {
                sequence[kept++] = unit;
            } else {
                kind[unit] = NONE;
            }
        }
        count = kept;
    }

    void forgetFinished(Board view) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int unit = sequence[i];
            if (isFinished(view, unit)) {
                kind[unit] = NONE;
            } else {
                sequence[kept++] = unit;
            }
        }
        count = kept;
    }

    void move(Board view, int unit, int cell) {
        give(view, unit, MOVE, cell, 0, Units.NONE, Units.NONE);
    }

    void attack(Board view, int unit, int victim) {
        give(view, unit, ATTACK, Grid.NOWHERE, 0, victim, Units.NONE);
    }

    void harvest(Board view, int unit, int pile, int home) {
        give(view, unit, HARVEST, Grid.NOWHERE, 0, pile, home);
    }

    void build(Board view, int unit, int typeId, int cell) {
        give(view, unit, BUILD, cell, typeId, Units.NONE, Units.NONE);
    }

    void train(Board view, int unit, int typeId) {
        give(view, unit, TRAIN, Grid.NOWHERE, typeId, Units.NONE, Units.NONE);
    }

    boolean harvestsFor(Board view, int unit, int home) {
        return kind[unit] == HARVEST && depotId[unit] == view.units.id[home];
    }

    void save(Board board, Tape out) {
        forgetTheDead(board);
        out.put(count);
        for (int i = 0; i < count; i++) {
            int unit = sequence[i];
            out.put(holderId[unit]).put(kind[unit]);
            out.put(board.grid.x(site[unit])).put(board.grid.y(site[unit])).put(product[unit]);
            out.put(board.has(target[unit], targetId[unit]) ? targetId[unit] : Units.NONE);
            out.put(board.has(depot[unit], depotId[unit]) ? depotId[unit] : Units.NONE);
        }
    }

    void load(Board board, int player, Tape in) {
        clear();
        for (int left = in.next(); left > 0; left--) {
            int unit = in.nextUnit(board, player);
            int job = in.next(MOVE, TRAINED);
            int cell = board.grid.cell(in.next(-1, board.width), in.next(-1, board.height));
            int typeId = in.next(0, board.table.size() - 1);
            give(board, unit, job, cell, typeId, board.withId(in.next()), board.withId(in.next()));
        }
    }

    private void give(Board view, int unit, int job, int cell, int typeId, int other, int home) {
        int[] ids = view.units.id;
        if (kind[unit] == NONE) {
            sequence[count++] = unit;
            holderId[unit] = ids[unit];
        }
        kind[unit] = job;
        site[unit] = cell;
        product[unit] = typeId;
        target[unit] = other;
        targetId[unit] = other == Units.NONE ? Units.NONE : ids[other];
        depot[unit] = home;
        depotId[unit] = home == Units.NONE ? Units.NONE : ids[home];
    }

    private boolean isFinished(Board view, int unit) {
        return switch (kind[unit]) {
            case MOVE -> view.units.cell[unit] == site[unit];
            case ATTACK -> !view.has(target[unit], targetId[unit]);
            case HARVEST -> view.units.load[unit] > 0
                    ? !view.has(depot[unit], depotId[unit])
                    : !view.has(target[unit], targetId[unit]);
            case BUILD -> view.occupant[site[unit]] >= 0;
            default -> kind[unit] == TRAINED;
        };
    }
}
