package gridarena.microrts.bridge;

import gridarena.microrts.rules.Rng;
import java.lang.management.ManagementFactory;
import java.util.concurrent.ForkJoinWorkerThread;

/** One bot's random numbers and clock in one game. A thread runs the bot's code inside it. */
public final class Context {
    /** The only static state: a bot's own code cannot be told which game it is in any other way. */
    private static final ThreadLocal<Context> CURRENT = new InheritableThreadLocal<>() {
        @Override
        protected Context childValue(Context parent) {
            return parent == null ? null : parent.sharedWithThread();
        }
    };

    final Rng rng;
    final boolean quiet;
    private final double clockSpeed;
    private final double millisPerReading;
    /** Multiplies the speed of either clock. */
    volatile double pace = 1;
    /** The bot's time when the current call began or, on a virtual clock, now. */
    double millis;
    private long cpuAtEntry;
    private long watchedCall;
    private long watchedMillis;
    private volatile long wallAtEntry;
    private volatile Thread thread;
    private volatile boolean cancelled;
    private volatile boolean hasThreads;

    /** Thrown into a bot that is no longer wanted. An Error, so that few bots catch it. */
    static final class Cancelled extends Error {
        private static final long serialVersionUID = 1;
    }

    public Context(Rng rng, boolean quiet, double clockSpeed, double millisPerReading) {
        this.rng = rng;
        this.quiet = quiet;
        this.clockSpeed = clockSpeed;
        this.millisPerReading = millisPerReading;
    }

    static Context current() {
        if (!(Thread.currentThread() instanceof ForkJoinWorkerThread)) {
            return CURRENT.get();
        }
        // Java's common pool serves all games, and outlives the one that first used it.
        Context callers = BotLoader.contextOfCaller();
        return callers == null ? null : callers.sharedWithThread();
    }

    public void enter() {
        cpuAtEntry = millisPerReading > 0 ? 0 : cpuNanos();
        wallAtEntry = System.nanoTime();
        CURRENT.set(this);
        thread = Thread.currentThread();
    }

    public void leave() {
        if (millisPerReading == 0) {
            millis += elapsedMillis();
        }
        thread = null;
        CURRENT.set(null);
    }

    /** The thread that is in the bot's code, or null. */
    Thread thread() {
        return thread;
    }

    /**
     * Called after each wait of {@code pollMillis}: for how long the current call has been seen to
     * run. Counting the waits leaves out any time for which the process was suspended.
     */
    long watch(long pollMillis) {
        long call = wallAtEntry;
        watchedMillis = thread != null && call == watchedCall ? watchedMillis + pollMillis : 0;
        watchedCall = call;
        return watchedMillis;
    }

    void cancel() {
        cancelled = true;
    }

    void checkCancelled() {
        if (cancelled) {
            throw new Cancelled();
        }
    }

    double readClock() {
        checkCancelled();
        if (millisPerReading > 0) {
            return millis += pace * millisPerReading;
        }
        return millis + elapsedMillis();
    }

    private Context sharedWithThread() {
        hasThreads = true;
        return this;
    }

    /** A bot with threads gets the wall's time: its CPU time stands still while it waits for them. */
    private double elapsedMillis() {
        long nanos = hasThreads ? System.nanoTime() - wallAtEntry : cpuNanos() - cpuAtEntry;
        return nanos * pace * clockSpeed / 1e6;
    }

    private static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
