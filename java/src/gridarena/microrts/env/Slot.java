package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.UnitType;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** One player's seat in one game, played from Python. It owns one entry of each of a side's buffers. */
final class Slot {
    static final int REWARD_PARTS = 6;
    private static final int RESULT = 0;
    private static final int GATHER = 1;
    private static final int WORKER = 2;
    private static final int BUILDING = 3;
    private static final int ATTACK = 4;
    private static final int SOLDIER = 5;

    int player;
    /** Null unless a bot advises this slot. */
    Bot teacher;
    /** This step's orders that were illegal or dropped. */
    int rejected;
    private final int index;
    private final int firstRow;
    private final Buffers buffers;
    private final ActionFormat actionFormat;
    /** Null if the opponent's slot writes this one's observation. */
    private Observer observer;
    /** Null without fog. */
    private final Sightings sightings;
    private final ActorList listed;
    private int listedAt;
    private final int[] earned = new int[REWARD_PARTS];
    /** Whether the rewards and flags in the buffers are known to be zero, as in most steps. */
    private boolean showsZeros;

    Slot(Settings settings, SlotGroup side, int index, ActorList listed) {
        Setup setup = settings.setup();
        sightings = setup.fog() ? new Sightings(setup.maxUnits()) : null;
        this.index = index;
        this.listed = listed;
        buffers = side.buffers();
        firstRow = index * side.encoding().rows();
        actionFormat = side.encoding().actions().equals("units")
                ? new UnitActions(setup, side, index, listed, 1 + settings.frameSkip())
                : new GridActions(setup, side, index, listed, !(settings.simulation() && settings.skipTicks()));
        observer = switch (side.encoding().observation()) {
            case "rich" -> new RichObserver(setup, side, index);
            case "table" -> new TableObserver(setup, side, index, sightings);
            case "units" -> new UnitObserver(setup, side, index, (UnitActions) actionFormat);
            case "survey" -> new SurveyObserver(setup, side, index, (UnitActions) actionFormat);
            default -> new PlaneObserver(setup, side, index);
        };
    }

    /** In self-play, takes over the other slot's observation if that saves work. */
    void pairWith(Slot other) {
        if (sightings == null && observer instanceof PlaneObserver own && other.observer instanceof PlaneObserver theirs) {
            own.writeAlsoFor(theirs);
            other.observer = null;
        }
    }

    /** Takes a seat in a game, knowing nothing of its past. */
    void start(int seat, Game game) {
        player = seat;
        buffers.seats().put(index, (byte) seat);
        if (actionFormat.waitTimers != null) {
            actionFormat.waitTimers.clear();
        }
        if (sightings != null && game.board.time == 0) {
            sightings.knowAll(game);
        } else if (sightings != null) {
            sightings.forgetAll();
        }
    }

    /** After the report of a position that no step led to. The next report clears the flag. */
    void announce(int map, boolean episodeStart) {
        buffers.maps().putInt(index * Integer.BYTES, map);
        buffers.episodeStarts().put(index, (byte) (episodeStart ? 1 : 0));
        showsZeros = false;
    }

    void readOrders(Board view, Orders orders) {
        actionFormat.readOrders(view, player, listedAt, orders);
    }

    int actorCount() {
        return actionFormat.count;
    }

    /** If an actor stands on the cell that Python has chosen, adds its order and stops asking it. */
    boolean collectChosen(Board board, Orders orders) {
        int chosen = buffers.unitCells().getInt(index * Integer.BYTES);
        for (int i = 0; i < actionFormat.count; i++) {
            if (actionFormat.row(i) == chosen) {
                int place = listedAt + i;
                boolean waits = actionFormat.answer(place) == Action.WAIT;
                orders.add(actionFormat.actors[i], waits ? Action.waitFor(1) : actionFormat.decode(board, player, i, place));
                if (waits && actionFormat.waitTimers != null) {
                    actionFormat.waitTimers.begin(board, actionFormat.actors[i]);
                }
                actionFormat.drop(i);
                return true;
            }
        }
        return false;
    }

    void dropActor(int unit) {
        for (int i = 0; i < actionFormat.count; i++) {
            if (actionFormat.actors[i] == unit) {
                actionFormat.drop(i);
            }
        }
    }

    /** Leaves of what was earned only the part that has not been paid yet, and counts it as paid. */
    void payDifference(int[] paid) {
        for (int part = 0; part < REWARD_PARTS; part++) {
            earned[part] -= paid[part];
            paid[part] += earned[part];
        }
    }

    /** Rewards are for orders as they stand after being issued, not for what comes of them. */
    void earn(Board board, Orders issued) {
        for (int i = 0; i < issued.count; i++) {
            int action = issued.action[i];
            switch (Action.kind(action)) {
                case Action.HARVEST, Action.RETURN -> earned[GATHER]++;
                case Action.ATTACK -> earned[ATTACK]++;
                case Action.PRODUCE -> {
                    UnitType product = board.table.get(Action.product(action));
                    earned[product.canHarvest() ? WORKER : product.canMove() ? SOLDIER : BUILDING]++;
                }
                default -> { }
            }
        }
    }

    /** Tells whether the player has anything to decide. */
    boolean findActors(Board view) {
        return actionFormat.findActors(view, player);
    }

    /** Writes the mask and the observation. The actors must have been found on this position. */
    void show(Game game, Scratch scratch) {
        Board view = scratch.fog.view(game.board, player);
        if (sightings != null) {
            sightings.note(view, player);
        }
        show(view, view, game.changes, scratch);
    }

    /** What the player was last shown, as {@link GameCodec#describe} writes it, after a block of its IDs by age. */
    void describe(Game game, Scratch scratch, Tape out) {
        Board view = scratch.fog.view(game.board, player);
        int[] ids = sightings == null ? view.units.id : sightings.ids;
        out.putBlock(Arrays.stream(view.list, 0, view.count).map(unit -> ids[unit]).toArray());
        if (sightings != null) {
            sightings.sort(view);
        }
        GameCodec.describe(view, ids, out);
    }

    void show(Board forMask, Board forObservation, Changes changes, Scratch scratch) {
        actionFormat.writeMasks(forMask, player);
        if (observer != null) {
            observer.write(forObservation, player, changes, scratch);
        }
    }

    void listActors() {
        listedAt = listed.count;
        for (int i = 0; i < actionFormat.count; i++) {
            listed.rows[listedAt + i] = firstRow + actionFormat.row(i);
        }
        listed.count = listedAt + actionFormat.count;
    }

    /** Writes a step's reward and flags. {@code shaping} is player 0's. */
    void report(Game game, int elapsed, boolean terminated, boolean timedOut, ByteBuffer weights, double shaping) {
        int winner = terminated ? game.winner() : Game.NO_WINNER;
        // Gym-µRTS counts a draw by mutual destruction as a loss for both.
        earned[RESULT] = !terminated ? 0 : winner == player ? 1 : -1;
        buffers.elapsedTicks().putInt(index * Integer.BYTES, elapsed);
        buffers.rejectedOrders().putInt(index * Integer.BYTES, rejected);
        rejected = 0;
        boolean eventful = elapsed == 0 || terminated || timedOut || shaping != 0
                || (earned[GATHER] | earned[WORKER] | earned[BUILDING] | earned[ATTACK] | earned[SOLDIER]) != 0;
        if (!eventful && showsZeros) {
            return;
        }
        showsZeros = !eventful;
        buffers.episodeStarts().put(index, (byte) 0);
        double reward = player == 0 ? shaping : 0.0 - shaping;
        for (int part = 0; part < REWARD_PARTS; part++) {
            reward += earned[part] * weights.getDouble(part * Double.BYTES);
            buffers.rawRewards().putDouble((index * REWARD_PARTS + part) * Double.BYTES, earned[part]);
            earned[part] = 0;
        }
        buffers.rewards().putDouble(index * Double.BYTES, reward);
        buffers.terminated().put(index, (byte) (terminated ? 1 : 0));
        buffers.truncated().put(index, (byte) (timedOut && !terminated ? 1 : 0));
        buffers.results().put(index, (byte) (winner == Game.NO_WINNER ? 0 : winner == player ? 1 : -1));
    }

    static double materialWeight(ByteBuffer weights) {
        return weights.getDouble(REWARD_PARTS * Double.BYTES);
    }

    void sample(Rng rng, ActionArray out) {
        for (int i = 0; i < actionFormat.count; i++) {
            actionFormat.sample(rng, i, out, listed.rows[listedAt + i]);
        }
    }

    void startTeacher(long seed, int episode) {
        if (teacher != null) {
            teacher.start(player, seed, episode);
        }
    }

    /** Writes the teacher's orders as the actors' answers. In a game that has ended, all wait. */
    void advise(Game game, boolean finished, ActionArray out, Scratch scratch) {
        if (actionFormat.count == 0) {
            return;
        }
        Orders advice = scratch.orders[player];
        advice.clear();
        if (!finished) {
            scratch.ask(teacher, game, player);
        }
        Board view = scratch.fog.view(game.board, player);
        for (int i = 0; i < actionFormat.count; i++) {
            actionFormat.encode(view, player, i, advice.firstFor(actionFormat.actors[i]), out, listed.rows[listedAt + i]);
        }
    }

    void save(Board board, Tape out) {
        out.put(player);
        if (actionFormat.waitTimers != null) {
            actionFormat.waitTimers.save(board, out);
        }
        if (sightings != null) {
            sightings.save(board, out);
        }
    }

    void load(Game game, int version, Tape in) {
        start(in.next(0, 1), game);
        if (actionFormat.waitTimers != null) {
            actionFormat.waitTimers.load(game.board, in);
        }
        if (sightings != null && version == 1) {
            sightings.knowAll(game);
        } else if (sightings != null) {
            sightings.load(game.board, in);
        }
    }

    SavedGame.Seat toSeat(Board board) {
        WaitTimers timers = actionFormat.waitTimers;
        return new SavedGame.Seat(0, SavedGame.NOTHING,
                timers == null ? SavedGame.NOTHING : Tape.of(out -> timers.save(board, out)),
                sightings == null ? SavedGame.NOTHING : Tape.of(out -> sightings.save(board, out)),
                Tape.of(this::saveOutcome));
    }

    void takeOver(int seat, SavedGame.Seat saved, Game game) {
        start(seat, game);
        if (actionFormat.waitTimers != null && saved.waitTimers().length > 0) {
            actionFormat.waitTimers.load(game.board, new Tape(saved.waitTimers()));
        }
        if (sightings != null && saved.sightings().length > 0) {
            sightings.load(game.board, new Tape(saved.sightings()));
        }
    }

    /** Writes over a report what the step before a saved game gave, if a slot played it. */
    void loadOutcome(SavedGame.Seat saved) {
        if (saved.outcome().length == 0) {
            return;
        }
        Tape in = new Tape(saved.outcome());
        buffers.rewards().putLong(index * Double.BYTES, in.nextLong());
        for (int part = 0; part < REWARD_PARTS; part++) {
            buffers.rawRewards().putDouble((index * REWARD_PARTS + part) * Double.BYTES, in.next());
        }
        buffers.elapsedTicks().putInt(index * Integer.BYTES, in.next());
        buffers.rejectedOrders().putInt(index * Integer.BYTES, in.next());
    }

    private void saveOutcome(Tape out) {
        out.putLong(buffers.rewards().getLong(index * Double.BYTES));
        for (int part = 0; part < REWARD_PARTS; part++) {
            out.put((int) buffers.rawRewards().getDouble((index * REWARD_PARTS + part) * Double.BYTES));
        }
        out.put(buffers.elapsedTicks().getInt(index * Integer.BYTES));
        out.put(buffers.rejectedOrders().getInt(index * Integer.BYTES));
    }
}
