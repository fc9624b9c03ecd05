package gridarena.microrts.env;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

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
    private static final long SPIN_NANOS = 200_000;
    /** Puts each chunk's claim on a cache line of its own. */
    private static final int SPACING = 8;

    private final Job job;
    private final int chunks;
    private final Thread[] helpers;
    /** By chunk: the last round in which a thread took it. */
    private final AtomicLongArray takenIn;
    private final AtomicLong chunksDone = new AtomicLong();
    private volatile long round;
    private volatile boolean closed;
    private volatile Throwable failure;

    Workers(int threads, int chunks, Job job) {
        this.job = job;
        this.chunks = chunks;
        takenIn = new AtomicLongArray(chunks * SPACING);
        helpers = new Thread[threads - 1];
        for (int i = 0; i < helpers.length; i++) {
            int thread = i + 1;
            helpers[i] = new Thread(() -> serve(thread), "gridarena-worker");
            helpers[i].setDaemon(true);
        }
        for (Thread helper : helpers) {
            helper.start();
        }
    }

    /** Returns when every chunk has run. One caller at a time. */
    void runAll() {
        long current = round + 1;
        round = current;
        for (Thread helper : helpers) {
            LockSupport.unpark(helper);
        }
        work(0, current);
        for (int spins = 0; chunksDone.get() < current * chunks; spins++) {
            if (spins < 2000) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            throw new IllegalStateException(thrown);
        }
    }

    void close() {
        closed = true;
        for (Thread helper : helpers) {
            LockSupport.unpark(helper);
        }
    }

    private void serve(int thread) {
        long served = 0;
        while (!closed) {
            long idleSince = System.nanoTime();
            while (round == served && !closed) {
                if (System.nanoTime() - idleSince < SPIN_NANOS) {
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
        int threads = helpers.length + 1;
        int first = chunks * thread / threads;
        int end = chunks * (thread + 1) / threads;
        int done = 0;
        for (int chunk = first; chunk < end; chunk++) {
            done += tryChunk(chunk, thread, current);
        }
        for (int back = 1; back <= chunks - (end - first); back++) {
            done += tryChunk((first - back + chunks) % chunks, thread, current);
        }
        chunksDone.addAndGet(done);
    }

    private int tryChunk(int chunk, int thread, long current) {
        int claim = chunk * SPACING;
        if (takenIn.get(claim) != current - 1 || !takenIn.compareAndSet(claim, current - 1, current)) {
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
