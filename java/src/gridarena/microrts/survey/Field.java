package gridarena.microrts.survey;

import gridarena.microrts.rules.Grid;

/** Walking distances to some goals. The search spreads only as far as it is asked about. */
public final class Field {
    public static final int BLOCKED = -1;
    /** The distance of a cell with no route. Small enough to add a few together. */
    public static final int FAR = 1 << 24;

    private final int[] distance;
    private final int stride;
    private final byte[] toll;
    /** The cells that have been reached but have not spread yet, as a ring. */
    private final int[] fringe;
    private int head;
    private int tail;
    private int level;

    public Field(Grid grid) {
        this(grid, new byte[grid.size]);
    }

    /** {@code toll} gives the extra steps that it costs to cross each cell. */
    public Field(Grid grid, byte[] toll) {
        this.toll = toll;
        distance = new int[grid.size];
        fringe = new int[Integer.highestOneBit(grid.size) * 2];
        stride = grid.stride;
    }

    /** Starts over on a ground of BLOCKED and FAR cells. Goals are added next. */
    public void begin(int[] ground) {
        System.arraycopy(ground, 0, distance, 0, ground.length);
        head = tail = level = 0;
    }

    public void block(int cell) {
        distance[cell] = BLOCKED;
    }

    /** A goal may be a blocked cell. It counts as {@code handicap} steps farther than it is. */
    public void addGoal(int cell, int handicap) {
        if (distance[cell] == BLOCKED || distance[cell] == FAR) {
            distance[cell] = handicap;
            push(cell);
        }
    }

    public void addGoals(Group pieces, int handicap) {
        for (int i = 0; i < pieces.count; i++) {
            addGoal(pieces.pieces[i].cell, handicap);
        }
    }

    /** FAR if the cell is blocked or has no route. */
    public int at(int cell) {
        while (distance[cell] > level && head != tail) {
            spread();
        }
        return known(cell);
    }

    public boolean isWithin(int cell, int steps) {
        while (distance[cell] > level && level < steps && head != tail) {
            spread();
        }
        return known(cell) <= steps;
    }

    /** After {@code at(c)}: exact for the cells that are nearer than c, and no less than c's otherwise. */
    public int known(int cell) {
        return distance[cell] == BLOCKED ? FAR : distance[cell];
    }

    /** The distance of a blocked cell, by way of its nearest neighbour. */
    public int beside(int cell) {
        int least = Math.min(Math.min(at(cell - stride), at(cell + 1)), Math.min(at(cell + stride), at(cell - 1)));
        return Math.min(FAR, least + 1);
    }

    private void spread() {
        for (int end = tail; head != end; head = head + 1 & fringe.length - 1) {
            int cell = fringe[head];
            if (distance[cell] > level) {
                push(cell);
            } else {
                reach(cell - stride);
                reach(cell + 1);
                reach(cell + stride);
                reach(cell - 1);
            }
        }
        level++;
    }

    private void reach(int cell) {
        int before = distance[cell];
        if (before > level + 1) {
            distance[cell] = Math.min(before, level + 1 + toll[cell]);
            if (before == FAR) {
                push(cell);
            }
        }
    }

    private void push(int cell) {
        fringe[tail] = cell;
        tail = tail + 1 & fringe.length - 1;
    }
}
