package gridarena.microrts.rules;

/** Random maps with the usual start: a Base each, far apart, and a Worker or two. */
public record MapGenerator(int width, int height, UnitType pile, UnitType base, UnitType worker)
        implements MapSource {
    private static final int MAX_WALLS = 12;

    @Override
    public void setUp(Game game, Rng rng, Flood flood) {
        game.clear(width, height);
        game.board.stock[0] = game.board.stock[1] = 5;
        MapDraft draft = new MapDraft(game, MapDraft.Symmetry.HALF_TURN, rng, flood);
        int home = draft.chooseHome((width + height) / 2);
        draft.place(home, base, 0);
        int amount = 5 * rng.between(4, 6);
        for (int piles = rng.between(1, width * height >= 144 ? 3 : 2); piles > 0; piles--) {
            draft.addNear(home, pile, amount);
        }
        draft.addBeside(home, worker, 1, 2);
        for (int piles = rng.below(Math.min(4, 1 + width * height / 128)); piles > 0; piles--) {
            draft.add(draft.anyCell(), pile, amount);
        }
        for (int walls = rng.below(Math.min(MAX_WALLS, width * height / 32) + 1); walls > 0; walls--) {
            draft.addWall(home, Math.min(width, height) / 2);
        }
    }
}
