package gridarena.microrts.rules;

import java.util.Arrays;

/** A set of cells, one bit each. */
public final class CellSet {
    public final long[] words;

    public CellSet(Grid grid) {
        words = new long[(grid.size + 63) >> 6];
    }

    public boolean contains(int cell) {
        return (words[cell >> 6] >>> cell & 1) != 0;
    }

    /** Becomes the cells of the map in sight of the player's units on the board. */
    public void setToSight(Board board, int player) {
        Arrays.fill(words, 0);
        Units units = board.units;
        for (int i = 0; i < board.count; i++) {
            int unit = board.list[i];
            if (units.owner[unit] == player) {
                addDisc(board, units.cell[unit], units.type[unit].sightRadius());
            }
        }
    }

    private void addDisc(Board board, int centre, int radius) {
        Grid grid = board.grid;
        int x = grid.x(centre);
        int y = grid.y(centre);
        int reach = radius;
        for (int dy = 0; dy <= radius; dy++) {
            while (reach * reach + dy * dy > radius * radius) {
                reach--;
            }
            int left = Math.max(0, x - reach);
            int right = Math.min(board.width - 1, x + reach);
            if (y - dy >= 0) {
                addRange(grid.cell(left, y - dy), grid.cell(right, y - dy));
            }
            if (y + dy < board.height) {
                addRange(grid.cell(left, y + dy), grid.cell(right, y + dy));
            }
        }
    }

    private void addRange(int first, int last) {
        long bits = -1L << first;
        for (int word = first >> 6; word < last >> 6; word++) {
            words[word] |= bits;
            bits = -1L;
        }
        words[last >> 6] |= bits & -1L >>> ~last;
    }
}
