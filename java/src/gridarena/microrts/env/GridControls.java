package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;

/** Gym-µRTS's actions: seven components for each cell, read where an idle unit stands. */
final class GridControls extends Controls {
    /** Components 1 to 4 are the directions of the kinds with those numbers. */
    private static final int KIND = 0;
    private static final int PRODUCT = 5;
    private static final int TARGET = 6;

    private final Grid grid;
    private final int firstTarget;
    private final int window;
    /** The rows of the mask that are not all zero, ascending, and the options written there. */
    private final int[] shownRows;
    private final long[] shownOptions;
    private int shownCount;

    GridControls(Setup setup, Side side, int slot) {
        super(setup, side, slot, true);
        grid = setup.grid();
        firstTarget = Legal.FIRST_PRODUCT + setup.table().size();
        window = (int) Math.sqrt(side.encoding().choices()[TARGET]);
        shownRows = new int[setup.maxUnits()];
        shownOptions = new long[setup.maxUnits()];
    }

    @Override
    void writeMasks(Board view, int player) {
        int[] cells = view.units.cell;
        sortActors(cells);
        int old = 0;
        for (int i = 0; i < count; i++) {
            int row = grid.index(cells[actors[i]]);
            for (; old < shownCount && shownRows[old] < row; old++) {
                rewrite(shownRows[old], shownOptions[old], 0);
            }
            rewrite(row, old < shownCount && shownRows[old] == row ? shownOptions[old++] : 0, options[i]);
            if (Legal.has(options[i], Action.ATTACK)) {
                writeTargets(view, actors[i], row);
            }
        }
        for (; old < shownCount; old++) {
            rewrite(shownRows[old], shownOptions[old], 0);
        }
        for (int i = 0; i < count; i++) {
            shownRows[i] = grid.index(cells[actors[i]]);
            shownOptions[i] = options[i];
        }
        shownCount = count;
    }

    @Override
    int row(int actor) {
        return shownRows[actor];
    }

    @Override
    int decode(Board view, int player, int actor, int place) {
        int kind = answer(place, KIND);
        return switch (kind) {
            case Action.WAIT -> Action.waitFor(1);
            case Action.PRODUCE -> Action.produce(answer(place, kind), answer(place, PRODUCT));
            case Action.ATTACK -> {
                int cell = view.units.cell[actors[actor]];
                int offset = answer(place, TARGET);
                yield Action.attack(view.cellOrNowhere(
                        grid.x(cell) + offset % window - window / 2, grid.y(cell) + offset / window - window / 2));
            }
            default -> Action.toward(kind, answer(place, kind));
        };
    }

    @Override
    void sample(Rng rng, int actor, int place) {
        long legal = options[actor];
        setAnswer(place, KIND, randomBit(rng, legal & (1 << Legal.FIRST_DIRECTION) - 1));
        for (int kind = Action.MOVE; kind <= Action.PRODUCE; kind++) {
            setAnswer(place, kind, randomBit(rng, Legal.directions(legal, kind)));
        }
        setAnswer(place, PRODUCT, randomBit(rng, Legal.products(legal)));
        int target = 0;
        if (Legal.has(legal, Action.ATTACK)) {
            int start = rowStart(row(actor)) + firstTarget;
            for (int offset = 0, seen = 0; offset < window * window; offset++) {
                if (masks.get(start + offset) != 0 && rng.below(++seen) == 0) {
                    target = offset;
                }
            }
        }
        setAnswer(place, TARGET, target);
    }

    /** Orders are screened in ascending cell order. An insertion sort suits the few actors. */
    private void sortActors(int[] cells) {
        for (int i = 1; i < count; i++) {
            int unit = actors[i];
            long legal = options[i];
            int at = i;
            for (; at > 0 && cells[actors[at - 1]] > cells[unit]; at--) {
                actors[at] = actors[at - 1];
                options[at] = options[at - 1];
            }
            actors[at] = unit;
            options[at] = legal;
        }
    }

    /** Also clears the row's attack targets. */
    private void rewrite(int row, long before, long after) {
        writeBits(row, before, after);
        if (Legal.has(before, Action.ATTACK)) {
            for (int entry = firstTarget; entry < maskWidth; entry++) {
                masks.put(rowStart(row) + entry, (byte) 0);
            }
        }
    }

    private void writeTargets(Board view, int unit, int row) {
        int centre = rowStart(row) + firstTarget + window * window / 2;
        int here = view.units.cell[unit];
        for (int i = 0; i < view.count; i++) {
            if (Legal.isTarget(view, unit, view.list[i])) {
                int there = view.units.cell[view.list[i]];
                int offset = (grid.y(there) - grid.y(here)) * window + grid.x(there) - grid.x(here);
                masks.put(centre + offset, (byte) 1);
            }
        }
    }
}
