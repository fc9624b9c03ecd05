package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * Many games, stepped together into buffers shared with Python.
 *
 * <p>After every call, each side's {@code actors} buffer lists the units that may act. Python copies
 * just their actions into the {@code orders} buffer, and calls {@link #step}.
 */
public final class Batch {
    /** In place of a side's number: the opponent is a built-in bot. Side 0 means self-play. */
    public static final int BOT = -1;
    /** What {@link #reset} does to a game. */
    public static final byte KEEP = 0;
    public static final byte RESTART = 1;
    public static final byte RESEED = 2;

    private static final int CHUNKS_PER_THREAD = 8;

    private enum Task { STEP, RESET, SAMPLE, LIST }

    private final Side[] sides;
    private final LongBuffer[] actorBuffers;
    private final Arena[] arenas;
    /** By chunk, then by side. */
    private final ActorList[][] actorLists;
    private final Scratch[] scratches;
    private final Workers workers;
    private Task task;
    private ByteBuffer resetModes;
    private ByteBuffer seeds;

    /** For each game, the side that plays against the caller, and the bot's name if that is BOT. */
    public Batch(Settings settings, Side[] sides, int[] opponents, String[] bots, int threads) {
        Setup setup = settings.setup();
        this.sides = sides.clone();
        arenas = new Arena[opponents.length];
        actorLists = new ActorList[threads == 1 ? 1 : Math.min(arenas.length, threads * CHUNKS_PER_THREAD)][];
        int[] slotsMade = new int[sides.length];
        for (int chunk = 0; chunk < actorLists.length; chunk++) {
            ActorList[] lists = makeActorLists(chunk, opponents, setup.maxUnits());
            actorLists[chunk] = lists;
            for (int game = firstGame(chunk); game < firstGame(chunk + 1); game++) {
                int other = opponents[game];
                Slot home = new Slot(setup, sides[0], slotsMade[0]++, lists[0]);
                Slot away = other == BOT ? null : new Slot(setup, sides[other], slotsMade[other]++, lists[other]);
                Bot bot = other == BOT ? Bot.named(bots[game], setup) : null;
                arenas[game] = new Arena(settings, home, away, bot, other == 0);
            }
        }
        actorBuffers = new LongBuffer[sides.length];
        for (int side = 0; side < sides.length; side++) {
            actorBuffers[side] = sides[side].buffers().actors().asLongBuffer();
        }
        scratches = new Scratch[threads];
        for (int thread = 0; thread < threads; thread++) {
            scratches[thread] = new Scratch(setup);
        }
        workers = new Workers(threads, actorLists.length, this::runChunk);
    }

    /** Takes, for each game, a byte that says what to do and an int64 seed for RESEED. */
    public synchronized void reset(ByteBuffer modes, ByteBuffer gameSeeds) {
        resetModes = modes;
        seeds = gameSeeds;
        run(Task.RESET);
    }

    /** Returns false, having changed nothing, if a component of an order is out of range. */
    public synchronized boolean step() {
        for (int side = 0; side < sides.length; side++) {
            if (!ordersAreInRange(side)) {
                return false;
            }
        }
        run(Task.STEP);
        return true;
    }

    /** Fills side 0's orders buffer with random legal actions. */
    public synchronized void sample() {
        task = Task.SAMPLE;
        workers.runAll();
    }

    public synchronized int[] save() {
        Tape out = new Tape();
        for (Arena arena : arenas) {
            arena.save(out);
        }
        return out.toArray();
    }

    public synchronized void load(int[] saved) {
        Tape in = new Tape(saved);
        for (Arena arena : arenas) {
            arena.load(in, scratches[0]);
        }
        run(Task.LIST);
    }

    /** See {@link GameCodec#describe}. */
    public synchronized int[] describe(int game) {
        Tape out = new Tape();
        GameCodec.describe(arenas[game].game.board, out);
        return out.toArray();
    }

    public synchronized void close() {
        workers.close();
    }

    private ActorList[] makeActorLists(int chunk, int[] opponents, int maxUnits) {
        ActorList[] lists = new ActorList[sides.length];
        for (int side = 0; side < sides.length; side++) {
            int games = 0;
            for (int game = firstGame(chunk); game < firstGame(chunk + 1); game++) {
                games += side == 0 || opponents[game] == side ? 1 : 0;
            }
            lists[side] = new ActorList(games * maxUnits);
        }
        return lists;
    }

    private int firstGame(int chunk) {
        return (int) ((long) arenas.length * chunk / actorLists.length);
    }

    private boolean ordersAreInRange(int side) {
        ByteBuffer orders = sides[side].buffers().orders();
        int[] choices = sides[side].encoding().choices();
        int rowBytes = choices.length * Long.BYTES;
        int end = (int) actorBuffers[side].get(0) * rowBytes;
        // The sign bit gathers every value that is negative or too large.
        long faults = 0;
        for (int component = 0; component < choices.length; component++) {
            long largest = choices[component] - 1;
            for (int at = component * Long.BYTES; at < end; at += rowBytes) {
                long value = orders.getLong(at);
                faults |= value | largest - value;
            }
        }
        return faults >= 0;
    }

    private void run(Task next) {
        task = next;
        workers.runAll();
        for (int side = 0; side < sides.length; side++) {
            int total = 0;
            for (ActorList[] lists : actorLists) {
                ActorList list = lists[side];
                list.start = total;
                actorBuffers[side].put(1 + total, list.rows, 0, list.count);
                total += list.count;
            }
            actorBuffers[side].put(0, total);
        }
    }

    private void runChunk(int chunk, int thread) {
        int first = firstGame(chunk);
        int end = firstGame(chunk + 1);
        if (task == Task.SAMPLE) {
            for (int game = first; game < end; game++) {
                arenas[game].sample();
            }
            return;
        }
        for (ActorList list : actorLists[chunk]) {
            list.count = 0;
        }
        Scratch scratch = scratches[thread];
        for (int game = first; game < end; game++) {
            if (task == Task.STEP) {
                arenas[game].step(scratch);
            } else if (task == Task.RESET && resetModes.get(game) != KEEP) {
                if (resetModes.get(game) == RESEED) {
                    arenas[game].seed(seeds.getLong(game * Long.BYTES));
                }
                arenas[game].restart(scratch);
            }
            arenas[game].listActors();
        }
    }
}
