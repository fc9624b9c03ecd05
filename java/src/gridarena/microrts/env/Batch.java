package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bridge.Watchdog;
import gridarena.microrts.rules.Changes;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Legal;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Many games, stepped together into buffers shared with Python.
 *
 * <p>After every call, each chunk of games lists the units that may act. A step first gathers just
 * their actions from the caller's array, and plays only once all have been found to be in range.
 * An array is given as its place in a window: see {@link ActionArray#moveTo}.
 */
public final class Batch {
    /** What {@link #reset} does to a game. */
    public static final byte KEEP = 0;
    public static final byte RESTART = 1;
    public static final byte RESEED = 2;

    /** Of what {@link #save} writes. */
    private static final int STATE_VERSION = 2;
    private static final int CHUNKS_PER_THREAD = 16;

    private enum Task { GATHER, STEP, RESET, FORK, SAMPLE, RESAMPLE, ADVISE, LIST }

    /** What {@link #step}, {@link #advise} and {@link #finish} answer. */
    public static final int DONE = 0;
    public static final int OUT_OF_RANGE = 1;
    public static final int UNDER_WAY = 2;
    public static final int BOT_FAILED = 3;
    /** How long they wait for bots from jars, before they leave the work under way. */
    public static final long POLL_MILLIS = 100;

    public static final long SUBMITTED = -1;

    public final Watchdog watchdog = new Watchdog();

    private final Setup setup;
    private final SlotGroup[] sides;
    /** By side. */
    private final ActionArray[] actions;
    private final Arena[] arenas;
    /** By chunk, then by side. */
    private final ActorList[][] actorLists;
    private final Scratch[] scratches;
    private final Workers workers;
    private final List<ByteBuffer> windows = new ArrayList<>();
    private Task task;
    private int gatheredSide;
    private boolean refused;
    private ByteBuffer resetModes;
    private ByteBuffer seeds;
    private ByteBuffer maps;
    private MapSource otherMap;
    private SavedGame forked;
    private int forkedMap;
    private Observer wholeObserver;
    private boolean underWay;
    private boolean closed;

    public Batch(Settings settings, SlotGroup[] sides, Lineup[] games, int threads) {
        setup = settings.setup();
        this.sides = sides.clone();
        arenas = new Arena[games.length];
        actorLists = new ActorList[threads == 1 ? 1 : Math.min(arenas.length, threads * CHUNKS_PER_THREAD)][];
        int[] slotsMade = new int[sides.length];
        for (int chunk = 0; chunk < actorLists.length; chunk++) {
            actorLists[chunk] = makeActorLists(chunk, games, settings.setup().maxUnits());
            for (int game = firstGame(chunk); game < firstGame(chunk + 1); game++) {
                arenas[game] = makeArena(settings, game, games[game], slotsMade, actorLists[chunk]);
            }
        }
        actions = new ActionArray[sides.length];
        for (int side = 0; side < sides.length; side++) {
            actions[side] = new ActionArray(sides[side].encoding());
        }
        scratches = new Scratch[threads];
        for (int thread = 0; thread < threads; thread++) {
            scratches[thread] = new Scratch(settings.setup());
        }
        workers = new Workers(threads, actorLists.length, watchdog.isNeeded(), this::runChunk);
    }

    /**
     * Takes, for each game, a byte that says what to do, an int64 seed for RESEED, and an int32 that
     * is the index of a map, or -1 to draw one. If {@code other} is not null, it is played instead.
     */
    public synchronized void reset(ByteBuffer modes, ByteBuffer gameSeeds, ByteBuffer gameMaps, MapSource other) {
        requireIdle();
        otherMap = other;
        resetModes = modes;
        seeds = gameSeeds;
        maps = gameMaps;
        run(Task.RESET);
    }

    /** Adds memory in which arrays can lie, and returns its index. To pass it with each would slow the calls. */
    public synchronized int addWindow(ByteBuffer memory) {
        windows.add(memory);
        return windows.size() - 1;
    }

    /** See {@link Workers#limit}. */
    public synchronized void limitThreads(int count) {
        workers.limit(count);
    }

    /** Takes a side's actions for the next step, and tells whether they are in range. No game changes. */
    public synchronized boolean submit(int side, long place) {
        requireIdle();
        actions[side].moveTo(windows, place);
        gatheredSide = side;
        refused = false;
        task = Task.GATHER;
        workers.runBrief();
        return !refused;
    }

    /**
     * Submits side 0's actions, unless {@code place} is SUBMITTED, and plays. With bots from jars the step
     * can be left under way, and the caller must {@link #finish} or {@link #close} before anything else.
     */
    public synchronized int step(long place) {
        requireIdle();
        return place == SUBMITTED || submit(0, place) ? runWithBots(Task.STEP) : OUT_OF_RANGE;
    }

    /** Writes the teachers' actions for side 0 into int32 zeros. It can be left under way like a step. */
    public synchronized int advise(long place) {
        requireIdle();
        actions[0].moveTo(windows, place);
        return runWithBots(Task.ADVISE);
    }

    /** Waits at most so long for the work under way. */
    public synchronized int finish(long millis) {
        underWay = false;
        if (!workers.await(millis * 1_000_000)) {
            underWay = true;
            return UNDER_WAY;
        }
        return watchdog.hasFailure() ? BOT_FAILED : DONE;
    }

    /** Writes random legal actions for side 0 into int32 zeros, or over the last sample that was {@code reused}. */
    public synchronized void sample(long place, boolean reused) {
        requireIdle();
        actions[0].moveTo(windows, place);
        task = reused ? Task.RESAMPLE : Task.SAMPLE;
        workers.runBrief();
    }

    public synchronized int[] save() {
        requireIdle();
        Tape out = new Tape();
        for (Arena arena : arenas) {
            ArenaCodec.save(arena, out);
        }
        return out.toArray();
    }

    /** Tells whether the numbers describe possible games. If not, it goes back to {@code fallback}. */
    public synchronized boolean load(int[] saved, int version, int[] fallback) {
        requireIdle();
        try {
            Tape in = new Tape(saved);
            for (Arena arena : arenas) {
                ArenaCodec.load(arena, in, version, scratches[0]);
            }
            Tape.require(!in.hasNext());
        } catch (Tape.Impossible impossible) {
            if (fallback != null) {
                load(fallback, STATE_VERSION, null);
            }
            return false;
        }
        run(Task.LIST);
        return true;
    }

    public synchronized int[] saveGame(int game) {
        requireIdle();
        return Tape.of(ArenaCodec.toSaved(arenas[game])::write);
    }

    /**
     * Loads what {@link #saveGame} wrote into the games whose mode is not KEEP, where it counts as
     * the map with this index. Tells whether it describes a possible game; if not, nothing changes.
     */
    public synchronized boolean loadGame(int[] saved, int map, ByteBuffer modes) {
        requireIdle();
        try {
            forked = SavedGame.read(setup, new Tape(saved));
        } catch (Tape.Impossible impossible) {
            return false;
        }
        fork(map, modes);
        return true;
    }

    /** The source's own mode must be KEEP, since the others read it meanwhile. */
    public synchronized void copyGame(int source, ByteBuffer modes) {
        requireIdle();
        forked = ArenaCodec.toSaved(arenas[source]);
        fork(arenas[source].map, modes);
    }

    /** Gives the games whose mode is RESEED new random streams. */
    public synchronized void reseed(ByteBuffer modes, ByteBuffer gameSeeds) {
        requireIdle();
        for (int game = 0; game < arenas.length; game++) {
            if (modes.get(game) == RESEED) {
                arenas[game].reseed(gameSeeds.getLong(game * Long.BYTES));
            }
        }
    }

    /**
     * Puts the batch's one game at the start of a {@link Journal}, whose orders it then plays in place
     * of the players'. Tells whether the start is a possible game.
     */
    public synchronized boolean reenact(int[] start, int[] orders, int stop) {
        requireIdle();
        SavedGame first;
        try {
            first = Journal.readStart(setup, new Tape(start));
        } catch (Tape.Impossible impossible) {
            return false;
        }
        ArenaCodec.become(arenas[0], first, 0, scratches[0]);
        arenas[0].script = new Script(orders, stop);
        run(Task.LIST);
        return true;
    }

    /** Makes the batch's one game a {@link GuestArena}, and tells it a position. */
    public synchronized boolean follow(int[] position) {
        requireIdle();
        GuestArena guest = arenas[0] instanceof GuestArena known ? known : new GuestArena(arenas[0]);
        arenas[0] = guest;
        boolean isAsked = guest.follow(position, scratches[0]);
        run(Task.LIST);
        return isAsked;
    }

    public synchronized int[] guestsAnswer() {
        return ((GuestArena) arenas[0]).answer;
    }

    /** Goes on with the journals of a batch that this one replaces. */
    public synchronized void takeJournals(Batch replaced) {
        for (int game = 0; game < arenas.length; game++) {
            arenas[game].journal = replaced.arenas[game].journal;
        }
    }

    /** See {@link Slot#describe}. */
    public synchronized int[] describeView(int game, int player) {
        requireIdle();
        return Tape.of(out -> arenas[game].slotOf(player).describe(arenas[game].game, scratches[0], out));
    }

    /** Writes player 0's rich observation, without fog, to a side that is the same in every call. */
    public synchronized void observeWhole(int game, SlotGroup side) {
        requireIdle();
        if (wholeObserver == null) {
            wholeObserver = new RichObserver(new Setup(setup.table(), setup.grid(), setup.maxUnits(), false), side, 0);
        }
        Changes everything = scratches[0].trial.changes;
        everything.addEverything();
        wholeObserver.write(arenas[game].game.board, 0, everything, scratches[0]);
    }

    /** See {@link GameCodec#describe}. */
    public synchronized int[] describe(int game) {
        requireIdle();
        return Tape.of(out -> GameCodec.describe(arenas[game].game.board, out));
    }

    /** See {@link Legal#list}. */
    public synchronized int[] legalActions(int game, int x, int y) {
        return Legal.list(arenas[game].game.board, x, y);
    }

    public synchronized long ordersHash(int game) {
        return arenas[game].ordersHash;
    }

    /** Starts a {@link Journal} of a game, from where it stands. */
    public synchronized void beginJournal(int game) {
        arenas[game].journal = new Journal(ArenaCodec.toSaved(arenas[game]));
    }

    public synchronized int[] readJournal(int game) {
        return arenas[game].journal.toArray();
    }

    public synchronized void endJournal(int game) {
        arenas[game].journal = null;
    }

    /** Afterwards no thread touches the buffers. */
    public synchronized void close() {
        closed = true;
        watchdog.cancelAll();
        workers.close(watchdog::isInBot);
        watchdog.closeLibraries();
    }

    private void requireIdle() {
        if (closed || underWay) {
            throw new IllegalStateException(closed ? "the environment is closed" : "two threads are using one environment");
        }
    }

    private void fork(int map, ByteBuffer modes) {
        forkedMap = map;
        resetModes = modes;
        run(Task.FORK);
        forked = null;
    }

    private Arena makeArena(Settings settings, int game, Lineup lineup, int[] slotsMade, ActorList[] lists) {
        int other = lineup.side();
        Slot home = new Slot(settings, sides[0], slotsMade[0]++, lists[0]);
        Slot away = lineup.bot() == null ? new Slot(settings, sides[other], slotsMade[other]++, lists[other]) : null;
        Bot pilot = lineup.pilot() == null ? null : lineup.pilot().create(setup);
        Bot bot = lineup.bot() == null ? null : lineup.bot().create(setup);
        watchdog.watch(pilot, game);
        watchdog.watch(bot, game);
        for (Slot taught : lineup.hasSlotOn(0) ? List.of(home, away) : List.of(home)) {
            taught.teacher = lineup.teacher() == null ? null : lineup.teacher().create(setup);
            watchdog.watch(taught.teacher, game);
        }
        return settings.simulation()
                ? new SimulationArena(settings, home, bot, lineup)
                : new Arena(settings, home, pilot, away, bot, lineup);
    }

    private ActorList[] makeActorLists(int chunk, Lineup[] games, int maxUnits) {
        ActorList[] lists = new ActorList[sides.length];
        for (int side = 0; side < sides.length; side++) {
            int count = 0;
            for (int game = firstGame(chunk); game < firstGame(chunk + 1); game++) {
                count += side == 0 || games[game].hasSlotOn(side) ? 1 : 0;
            }
            // In self-play a game has two slots on the side.
            lists[side] = new ActorList(count * Math.min(maxUnits, 2 * sides[side].encoding().rows()));
        }
        return lists;
    }

    private int firstGame(int chunk) {
        return (int) ((long) arenas.length * chunk / actorLists.length);
    }

    private int runWithBots(Task next) {
        if (!watchdog.isNeeded()) {
            run(next);
            return DONE;
        }
        task = next;
        workers.begin();
        return finish(POLL_MILLIS);
    }

    private void run(Task next) {
        task = next;
        workers.begin();
        workers.await(Long.MAX_VALUE);
    }

    private void runChunk(int chunk, int thread) {
        int first = firstGame(chunk);
        int end = firstGame(chunk + 1);
        switch (task) {
            case GATHER -> {
                if (!actions[gatheredSide].gather(actorLists[chunk][gatheredSide])) {
                    refused = true;
                }
            }
            case SAMPLE, RESAMPLE -> {
                if (task == Task.RESAMPLE) {
                    actions[0].reuse(actorLists[chunk][0]);
                }
                for (int game = first; game < end; game++) {
                    arenas[game].sample(actions[0]);
                }
            }
            case ADVISE -> {
                for (int game = first; game < end; game++) {
                    arenas[game].advise(actions[0], scratches[thread]);
                }
            }
            default -> changeGames(first, end, actorLists[chunk], scratches[thread]);
        }
    }

    private void changeGames(int first, int end, ActorList[] lists, Scratch scratch) {
        for (ActorList list : lists) {
            list.count = 0;
        }
        for (int game = first; game < end; game++) {
            if (task == Task.STEP) {
                arenas[game].step(scratch);
            } else if (task == Task.RESET && resetModes.get(game) != KEEP) {
                if (resetModes.get(game) == RESEED) {
                    arenas[game].seed(seeds.getLong(game * Long.BYTES));
                }
                arenas[game].restart(maps.getInt(game * Integer.BYTES), otherMap, scratch);
            } else if (task == Task.FORK && resetModes.get(game) != KEEP) {
                ArenaCodec.become(arenas[game], forked, forkedMap, scratch);
            }
            arenas[game].listActors();
        }
    }
}
