package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.Units;
import java.util.Arrays;

/**
 * The IDs by which one player knows units under fog. The game's own IDs count everything that either
 * side has produced, so a later unit is numbered when this player first sees it. The units of the
 * map keep their IDs.
 */
final class Sightings {
    private static final int UNSEEN = -1;

    /** By unit. It holds for every unit of a view that has been noted. */
    final int[] ids;
    /** By unit: the game's ID of the unit that was given that ID, since indices are used again. */
    private final int[] givenTo;
    private int firstGiven;
    private int next;

    Sightings(int capacity) {
        ids = new int[capacity];
        givenTo = new int[capacity];
    }

    void forgetAll() {
        Arrays.fill(givenTo, UNSEEN);
        firstGiven = next = 0;
    }

    /** Takes the game's IDs for all the units that it has now. */
    void knowAll(Game game) {
        forgetAll();
        for (int i = 0; i < game.board.count; i++) {
            int unit = game.board.list[i];
            ids[unit] = givenTo[unit] = game.board.units.id[unit];
        }
        firstGiven = next = game.nextId();
    }

    /** Numbers what is new: own units by age, then the others by cell, which gives nothing away. */
    void note(Board view, int player) {
        Units units = view.units;
        while (true) {
            int earliest = Units.NONE;
            for (int i = 0; i < view.count; i++) {
                int unit = view.list[i];
                if (givenTo[unit] == units.id[unit]) {
                    continue;
                }
                if (units.owner[unit] == player) {
                    give(units, unit, next++);
                } else if (earliest == Units.NONE || units.cell[unit] < units.cell[earliest]) {
                    earliest = unit;
                }
            }
            if (earliest == Units.NONE) {
                return;
            }
            give(units, earliest, next++);
        }
    }

    /** Puts a view's units in the order in which they became known, since their ages are secret. */
    void sort(Board view) {
        for (int i = 1; i < view.count; i++) {
            int unit = view.list[i];
            int at = i;
            for (; at > 0 && rank(view.list[at - 1]) > rank(unit); at--) {
                view.list[at] = view.list[at - 1];
            }
            view.list[at] = unit;
        }
    }

    void save(Board board, Tape out) {
        out.put(firstGiven).put(next);
        for (int i = 0; i < board.count; i++) {
            int unit = board.list[i];
            out.put(givenTo[unit] == board.units.id[unit] ? ids[unit] : UNSEEN);
        }
    }

    void load(Board board, Tape in) {
        forgetAll();
        firstGiven = in.nextCount();
        next = in.next(firstGiven, GameCodec.LARGEST);
        for (int i = 0; i < board.count; i++) {
            int id = in.next(UNSEEN, next - 1);
            if (id != UNSEEN) {
                give(board.units, board.list[i], id);
            }
        }
    }

    private void give(Units units, int unit, int id) {
        ids[unit] = id;
        givenTo[unit] = units.id[unit];
    }

    private int rank(int unit) {
        return Math.max(ids[unit], firstGiven - 1);
    }
}
