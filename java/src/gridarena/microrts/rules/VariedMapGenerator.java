package gridarena.microrts.rules;

import gridarena.microrts.rules.MapDraft.Symmetry;

/** Random maps whose start varies too: the symmetry, the stock, the units, where the piles lie, a barrier. */
public record VariedMapGenerator(
        int width, int height, UnitType pile, UnitType base, UnitType worker, UnitType barracks)
        implements MapSource {
    private static final int MAX_WALLS = 16;

    @Override
    public void setUp(Game game, Rng rng, Flood flood) {
        game.clear(width, height);
        boolean divided = rng.below(10) == 0;
        boolean farPiles = rng.below(divided ? 2 : 8) == 0;
        boolean usualStock = rng.below(3) > (farPiles ? 1 : 0);
        game.board.stock[0] = game.board.stock[1] = usualStock ? 5 : rng.between(2, 20);
        Symmetry symmetry = rng.below(3) > 0 ? Symmetry.HALF_TURN
                : rng.below(2) > 0 ? Symmetry.LEFT_RIGHT : Symmetry.TOP_BOTTOM;
        MapDraft draft = new MapDraft(game, symmetry, rng, flood);
        int home = draft.chooseHome((width + height) / 4);
        int amount = 5 * rng.between(2, 6);
        draft.place(home, base, 0);
        draft.addBeside(home, worker, rng.below(4) == 0 ? 0 : 1, 2);
        int mine = farPiles ? draft.anyCell() : home;
        for (int piles = rng.between(1, 3); piles > 0; piles--) {
            if (!draft.addNear(mine, pile, amount)) {
                draft.addNear(home, pile, amount);
            }
        }
        for (int bases = rng.below(4) > 0 ? 0 : rng.between(1, 3); bases > 0; bases--) {
            addOutpost(draft, home, amount);
        }
        if (rng.below(5) == 0) {
            draft.addNear(home, barracks, 0);
        }
        int[] soldiers = barracks.produces();
        for (int left = soldiers.length == 0 || rng.below(8) > 0 ? 0 : rng.between(1, 4); left > 0; left--) {
            draft.addNear(home, game.board.table.get(soldiers[rng.below(soldiers.length)]), 0);
        }
        for (int piles = rng.below(Math.min(4, 1 + width * height / 96)); piles > 0; piles--) {
            draft.add(draft.anyCell(), pile, amount);
        }
        if (divided && draft.addBarrier(home, pile, 5 * rng.between(1, 2))) {
            return;
        }
        int mostWalls = rng.below(3) == 0 ? 0 : Math.min(MAX_WALLS, width * height / 24);
        for (int walls = rng.below(mostWalls + 1); walls > 0; walls--) {
            draft.addWall(home, Math.min(width, height) * 3 / 4);
        }
    }

    private void addOutpost(MapDraft draft, int home, int amount) {
        for (int i = 0; i < MapDraft.TRIES; i++) {
            int cell = draft.anyCell();
            if (draft.isOnSideOf(home, cell) && draft.add(cell, base, 0)) {
                draft.addBeside(cell, worker, 1, 1);
                draft.addNear(cell, pile, amount);
                return;
            }
        }
    }
}
