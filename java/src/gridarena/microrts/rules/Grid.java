package gridarena.microrts.rules;

/**
 * Cell numbers for maps of up to {@code width} by {@code height}.
 *
 * <p>Rows are a power of two apart, so coordinates cost a shift, and a border of wall surrounds
 * the map, so every neighbour of a map cell is a valid index.
 */
public final class Grid {
    public static final int UP = 0;
    public static final int RIGHT = 1;
    public static final int DOWN = 2;
    public static final int LEFT = 3;
    /** A corner of the border: never open, never occupied. */
    public static final int NOWHERE = 0;

    public final int width;
    public final int height;
    public final int stride;
    /** The length of an array indexed by cell. */
    public final int size;
    private final int shift;

    public Grid(int width, int height) {
        this.width = width;
        this.height = height;
        shift = 32 - Integer.numberOfLeadingZeros(width + 1);
        stride = 1 << shift;
        size = (height + 2) << shift;
    }

    public int cell(int x, int y) {
        return ((y + 1) << shift) + x + 1;
    }

    public int x(int cell) {
        return (cell & (stride - 1)) - 1;
    }

    public int y(int cell) {
        return (cell >> shift) - 1;
    }

    /** The cell's number in observations and actions: y * width + x. */
    public int index(int cell) {
        return y(cell) * width + x(cell);
    }

    public int neighbour(int cell, int direction) {
        return cell + dx(direction) + (dy(direction) << shift);
    }

    public static int dx(int direction) {
        return (direction & 1) * (2 - direction);
    }

    public static int dy(int direction) {
        return (~direction & 1) * (direction - 1);
    }

    /** The direction from one cell to an adjacent one, or -1 if they are not adjacent. */
    public int direction(int from, int to) {
        int offset = to - from;
        if (offset == 1 || offset == -1) {
            return offset == 1 ? RIGHT : LEFT;
        }
        return offset == -stride ? UP : offset == stride ? DOWN : -1;
    }

    public int manhattan(int a, int b) {
        return Math.abs(x(a) - x(b)) + Math.abs(y(a) - y(b));
    }

    public int distanceSquared(int a, int b) {
        int dx = x(a) - x(b);
        int dy = y(a) - y(b);
        return dx * dx + dy * dy;
    }

    public boolean within(int a, int b, int radius) {
        return distanceSquared(a, b) <= radius * radius;
    }
}
