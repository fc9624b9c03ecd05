package gridarena.microrts.env;

import gridarena.microrts.bridge.BotThreads;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Runs numbered chunks of work on the calling thread and some daemon threads, without allocating.
 *
 * <p>Each thread starts on its own share, whose games are in its cache, and then takes what is left
 * of the others', so a thread that is asleep or has lost its core delays nobody.
 */
final class Workers {
    interface Job {
        void run(int chunk, int thread);
    }

    /** Waking a thread costs about as much as a small step, so it spins for a while first. */
    private static final long SPIN_NANOS = 500_000;
    /** Beside a round so long, waking costs little, and the core is better left to the caller's other work. */
    private static final long LONG_ROUND_NANOS = 2_000_000;
    /** Puts each chunk's claim on a cache line of its own. */
    private static final int SPACING = 8;

    private final Job job;
    private final int threads;
    private final int chunks;
    private final boolean detached;
    /** From the last thread down. The calling thread is number 0, unless it is detached. */
    private final Thread[] helpers;
    /** By chunk: the last round in which a thread took it. */
    private final AtomicLongArray takenIn;
    private final AtomicLong chunksDone = new AtomicLong();
    private volatile long round;
    private volatile int limit = Integer.MAX_VALUE;
    private volatile boolean roundsAreShort = true;
    private long begunAt;
    private volatile boolean closed;
    private volatile Throwable failure;
    private volatile Thread waiter;

    /** If {@code detached}, the calling thread takes no share, so that it is free to give up waiting. */
    Workers(int threads, int chunks, boolean detached, Job job) {
        this.job = job;
        this.threads = threads;
        this.chunks = chunks;
        this.detached = detached;
        takenIn = new AtomicLongArray(chunks * SPACING);
        helpers = new Thread[detached ? threads : threads - 1];
        for (int i = 0; i < helpers.length; i++) {
            int thread = threads - 1 - i;
            helpers[i] = new Thread(BotThreads.GROUP, () -> serve(thread), "gridarena-worker");
            helpers[i].setDaemon(true);
        }
        try {
            for (Thread helper : helpers) {
                helper.start();
            }
        } catch (OutOfMemoryError noMoreThreads) {
            close(helper -> false);
            throw noMoreThreads;
        }
    }

    /** From the next round on, at most so many threads are busy at a time, the calling one included. */
    void limit(int count) {
        limit = count;
    }

    /** Runs chunks that cannot hang, and take too little time to be worth waking a helper for. */
    void runBrief() {
        if (detached || active() == 1 || !roundsAreShort) {
            for (int chunk = 0; chunk < chunks; chunk++) {
                job.run(chunk, 0);
            }
        } else {
            begin();
            await(Long.MAX_VALUE);
        }
    }

    /** Starts a round, once the last is done, and does the calling thread's share of it. */
    void begin() {
        if (!isDone()) {
            throw new IllegalStateException("two threads are using one environment");
        }
        begunAt = helpers.length == 0 ? 0 : System.nanoTime();
        long current = round + 1;
        round = current;
        for (int i = threads - active(); i < helpers.length; i++) {
            LockSupport.unpark(helpers[i]);
        }
        if (!detached) {
            work(0, current);
        }
    }

    /** Waits at most so long for every chunk to have run, and tells whether they have. */
    boolean await(long nanos) {
        long start = isDone() ? 0 : System.nanoTime();
        while (!isDone()) {
            if (closed) {
                throw new IllegalStateException("the environment was closed during a step");
            }
            long waited = System.nanoTime() - start;
            if (waited >= nanos) {
                return false;
            }
            if (maySpin(0) && waited < SPIN_NANOS) {
                Thread.onSpinWait();
                continue;
            }
            waiter = Thread.currentThread();
            if (!isDone()) {
                LockSupport.parkNanos(this, nanos - waited);
            }
            waiter = null;
        }
        if (helpers.length > 0 && roundsAreShort != System.nanoTime() - begunAt < LONG_ROUND_NANOS) {
            roundsAreShort = !roundsAreShort;
        }
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            throw new IllegalStateException(thrown);
        }
        return true;
    }

    /** Returns when each helper has ended, or is stuck where it can no longer touch the buffers. */
    void close(Predicate<Thread> isStuckSafely) {
        closed = true;
        for (Thread helper : helpers) {
            LockSupport.unpark(helper);
        }
        for (Thread helper : helpers) {
            while (helper.isAlive() && !isStuckSafely.test(helper)) {
                LockSupport.parkNanos(50_000);
            }
            if (helper.isAlive()) {
                tryToStop(helper);
            }
        }
    }

    private static void tryToStop(Thread thread) {
        try {
            Thread.class.getMethod("stop").invoke(thread);
        } catch (ReflectiveOperationException unsupported) {
            // Java 20 and later cannot stop a thread. It is a daemon, so it ends with the process.
            thread.interrupt();
        }
    }

    private boolean isDone() {
        return chunksDone.get() == round * chunks;
    }

    private int active() {
        return Math.min(threads, limit);
    }

    /** If the limit leaves a detached caller no core of its own, it takes turns with thread 0. */
    private boolean maySpin(int thread) {
        return roundsAreShort && thread < limit && !(detached && thread == 0 && limit <= threads);
    }

    private void serve(int thread) {
        long served = 0;
        while (!closed) {
            long idleSince = System.nanoTime();
            while ((round == served || thread >= limit) && !closed) {
                if (maySpin(thread) && System.nanoTime() - idleSince < SPIN_NANOS) {
                    Thread.onSpinWait();
                } else {
                    LockSupport.park(this);
                }
            }
            served = round;
            work(thread, served);
        }
    }

    private void work(int thread, long current) {
        int shares = Math.max(active(), thread + 1);
        int done = 0;
        for (int chunk = firstOf(thread, shares); chunk < firstOf(thread + 1, shares); chunk++) {
            done += tryChunk(chunk, thread, current);
        }
        for (int other = 1; other < shares; other++) {
            // From the end, until it meets the owner or another thief. A look further on costs a cache miss.
            int share = (thread + other) % shares;
            int chunk = firstOf(share + 1, shares);
            while (--chunk >= firstOf(share, shares) && tryChunk(chunk, thread, current) == 1) {
                done++;
            }
        }
        if (done > 0 && chunksDone.addAndGet(done) == current * chunks) {
            LockSupport.unpark(waiter);
        }
    }

    private int firstOf(int share, int shares) {
        return chunks * share / shares;
    }

    private int tryChunk(int chunk, int thread, long current) {
        int claim = chunk * SPACING;
        if (closed || takenIn.get(claim) != current - 1 || !takenIn.compareAndSet(claim, current - 1, current)) {
            return 0;
        }
        try {
            job.run(chunk, thread);
        } catch (RuntimeException | Error thrown) {
            failure = thrown;
        }
        return 1;
    }
}
