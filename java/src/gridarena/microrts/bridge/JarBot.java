package gridarena.microrts.bridge;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.Workbench;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;

/**
 * A bot from a jar, in one game. Each episode gets a new instance of it, as their own resets leak.
 *
 * <p>All of its code runs within {@link #act} and {@link #gameOver}, on threads that a {@link
 * Watchdog} can give up on. Once it has thrown, it gives no more orders in that episode.
 */
public final class JarBot extends Bot {
    private static final int AFTER_THE_GAME = -1;

    /** For benchmarks: the time spent in the bot's own decisions, and round them. */
    long botNanos;
    long bridgeNanos;

    final JarBotSpec spec;
    final Context context;
    /** What it threw, until the watchdog takes it. */
    String failure;
    /** The tick that it was last asked about, or AFTER_THE_GAME. */
    volatile int tick;

    private final boolean fog;
    private Library library;
    private Mirror mirror;
    private Object bot;
    private boolean broken;
    private boolean overran;

    JarBot(JarBotSpec spec, Setup setup) {
        this.spec = spec;
        fog = setup.fog() && !spec.seesAll();
        library = spec.shared();
        context = new Context(rng, spec.quiet(), spec.clockSpeed(), spec.millisPerReading());
    }

    @Override
    public void start(int seat, long gameSeed, int episode) {
        super.start(seat, gameSeed, episode);
        // Some bots seed themselves from the clock, so it starts at a time drawn from the seed.
        context.millis = Math.abs(gameSeed * 31 + episode * 2L + seat) % 1_000_000_007L;
        forget();
        if (episode == 0) {
            // Static fields would carry something over from before the seed.
            closeOwnLibrary();
        }
    }

    /** It applies the original's fog itself, to the mirror. */
    @Override
    public boolean needsWholeBoard() {
        return true;
    }

    @Override
    public void act(Board board, Orders orders, Workbench bench) {
        if (broken) {
            return;
        }
        tick = board.time;
        context.enter();
        try {
            context.checkCancelled();
            boolean isFirst = bot == null;
            if (isFirst) {
                begin(board);
            }
            long start = System.nanoTime();
            mirror.update(board);
            Object shown = shownState();
            long asked = System.nanoTime();
            Object answer = library.getAction.invokeExact(bot, player, shown);
            long answered = System.nanoTime();
            if (!isFirst && spec.overrunMillis() > 0 && answered - asked > 1e6 * spec.overrunMillis()) {
                failure = "took " + (answered - asked) / 1_000_000 + " ms on tick " + board.time;
                broken = overran = true;
            } else if (answer != null) {
                mirror.readOrders(answer, board, player, orders);
            }
            botNanos += answered - asked;
            bridgeNanos += asked - start + System.nanoTime() - answered;
        } catch (Throwable thrown) { // Missing classes and methods arrive as Errors.
            orders.clear();
            fail(thrown, "on tick " + board.time);
        } finally {
            context.leave();
        }
        context.checkCancelled();
    }

    @Override
    public boolean hasFailed() {
        return failure != null;
    }

    @Override
    public void gameOver(int winner) {
        if (broken || bot == null) {
            return;
        }
        tick = AFTER_THE_GAME;
        context.enter();
        try {
            context.checkCancelled();
            library.gameOver.invokeExact(bot, winner);
        } catch (Throwable thrown) {
            fail(thrown, "when told that the game was over");
        } finally {
            context.leave();
        }
        context.checkCancelled();
    }

    @Override
    public void save(Board board, Tape out) {
        super.save(board, out);
        out.putLong(Double.doubleToLongBits(context.millis));
    }

    /** The bot's memory cannot be saved: a new instance meets the game where it stands. */
    @Override
    public void load(Board board, Tape in) {
        super.load(board, in);
        context.millis = Double.longBitsToDouble(in.nextLong());
        forget();
        closeOwnLibrary();
    }

    Watchdog.Report report(int game, String problem) {
        return new Watchdog.Report(game, player, tick, spec, problem, overran);
    }

    void closeOwnLibrary() {
        Library own = library;
        if (own != null && spec.shared() == null) {
            library = null;
            try {
                own.loader.close();
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }
    }

    private void forget() {
        bot = null;
        mirror = null;
        broken = overran = false;
    }

    private void begin(Board board) throws Throwable {
        if (library == null) {
            library = new Library(spec.classPath());
            ((BotLoader) library.loader).context = context;
        }
        mirror = new Mirror(library, board, library == spec.shared());
        bot = library.newBot(spec.className(), mirror.table);
        if (spec.budgetMillis() > 0 && library.setTimeBudget(bot, spec.budgetMillis())) {
            context.pace = spec.budgetMillis() / JarBotSpec.USUAL_BUDGET_MILLIS;
        }
        if (spec.preGameMillis() > 0) {
            mirror.update(board);
            library.analyse(bot, shownState(), spec.preGameMillis(), spec.preGameFolder());
        }
    }

    private Object shownState() throws Throwable {
        return fog ? (Object) library.newFoggedState.invokeExact(mirror.state, player) : mirror.state;
    }

    private void fail(Throwable thrown, String when) {
        Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        StackTraceElement[] trace = cause.getStackTrace();
        failure = "failed " + when + ": " + cause + (trace.length > 0 ? " at " + trace[0] : "");
        broken = true;
    }
}
