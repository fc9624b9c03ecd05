package gridarena.microrts.rules;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a game at the position of one that is refereed elsewhere. The game itself must never tick.
 *
 * <p>Bots and slots remember units by index, so a unit keeps its own, even while fog hides it. It
 * allocates.
 */
public final class Follower {
    private final Game game;
    private final Game given;
    /** The unit that has been missing longest comes first. */
    private final Map<Integer, Integer> indexById = new LinkedHashMap<>(16, 0.75f, true);

    public Follower(Game game, Setup setup) {
        this.game = game;
        given = new Game(setup);
    }

    /** Takes a position as {@link GameCodec#save} writes it. */
    public void follow(int[] position) {
        GameCodec.load(given, new Tape(position));
        Board from = given.board;
        Board board = game.board;
        game.clear(from.width, from.height);
        board.time = from.time;
        System.arraycopy(from.stock, 0, board.stock, 0, 2);
        System.arraycopy(from.occupant, 0, board.occupant, 0, board.occupant.length);
        // Bots from jars tell by these that a unit has died, or that a pile is used up.
        Arrays.fill(board.units.hp, 0);
        Arrays.fill(board.units.load, 0);
        Units units = from.units;
        for (int i = 0; i < from.count; i++) {
            indexById.get(units.id[from.list[i]]); // Moves it behind the missing ones.
        }
        for (int i = 0; i < from.count; i++) {
            int unit = from.list[i];
            board.units.release(indexOf(units.id[unit])); // The last one released is the next one taken.
            game.place(units.id[unit], units.type[unit], units.owner[unit], units.cell[unit], units.hp[unit],
                    units.load[unit]);
        }
        for (int place = 0; place < from.busyCount(); place++) {
            int unit = from.busy(place);
            game.schedule.assign(board.occupant[units.cell[unit]], units.action[unit], units.issuedAt[unit]);
        }
    }

    private int indexOf(int id) {
        if (!indexById.containsKey(id)) {
            boolean isFull = indexById.size() == game.board.list.length;
            indexById.put(id, isFull ? indexById.remove(indexById.keySet().iterator().next()) : indexById.size());
        }
        return indexById.get(id);
    }
}
