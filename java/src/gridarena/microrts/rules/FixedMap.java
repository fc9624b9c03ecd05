package gridarena.microrts.rules;

/**
 * A map that was read from a file and checked in Python.
 *
 * @param walls the x and y of each wall
 * @param units the ID, type, owner, x, y, hit points and load of each unit, in list order
 */
public record FixedMap(int width, int height, int[] stock, int[] walls, int[] units) implements MapSource {
    @Override
    public void setUp(Game game, Rng rng, Flood flood) {
        Board board = game.board;
        game.clear(width, height);
        System.arraycopy(stock, 0, board.stock, 0, 2);
        for (int i = 0; i < walls.length; i += 2) {
            board.occupant[board.grid.cell(walls[i], walls[i + 1])] = Board.WALL;
        }
        for (int i = 0; i < units.length; i += 7) {
            int cell = board.grid.cell(units[i + 3], units[i + 4]);
            game.place(units[i], board.table.get(units[i + 1]), units[i + 2], cell, units[i + 5], units[i + 6]);
        }
    }
}
