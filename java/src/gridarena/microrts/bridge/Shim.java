package gridarena.microrts.bridge;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Stands in for the JDK's clocks, randomness, pools and exit in bots' classes. See {@link ClassPatcher}. */
public final class Shim {
    private Shim() {}

    /** Draws from the stream of whichever game the thread is running, even from a static field. */
    private static final class GameRandom extends Random {
        private static final long serialVersionUID = 1;

        @Override
        protected int next(int bits) {
            Context context = Context.current();
            if (context == null) {
                return super.next(bits);
            }
            context.checkCancelled();
            return context.rng.bits(bits);
        }

        /** The JDK's own would keep a value back for the next caller, who may be in another game. */
        @Override
        public double nextGaussian() {
            return Math.sqrt(-2 * Math.log(1 - nextDouble())) * Math.cos(2 * Math.PI * nextDouble());
        }
    }

    public static long currentTimeMillis() {
        Context context = Context.current();
        return context == null ? System.currentTimeMillis() : (long) context.readClock();
    }

    public static long nanoTime() {
        Context context = Context.current();
        return context == null ? System.nanoTime() : (long) (context.readClock() * 1e6);
    }

    public static Random newRandom() {
        return new GameRandom();
    }

    public static double random() {
        return newRandom().nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, newRandom());
    }

    /** Idle threads end. Each episode gets a new bot, and bots are never told to shut their pools down. */
    public static ExecutorService newFixedThreadPool(int threads) {
        var pool = new ThreadPoolExecutor(threads, threads, 200, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public static void exit(int status) {
        throw new IllegalStateException("the bot called System.exit(" + status + ")");
    }
}
