package testbots;

import ai.core.AI;
import ai.core.AIWithComputationBudget;
import ai.core.ParameterSpecification;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import rts.GameState;
import rts.PlayerAction;
import rts.UnitAction;
import rts.units.Unit;
import rts.units.UnitTypeTable;

/** Bots as users might write them, well and badly. */
public final class TestBots {
    public abstract static class Base extends AI {
        abstract UnitAction choose(Unit unit, GameState state) throws Exception;

        @Override
        public PlayerAction getAction(int player, GameState state) throws Exception {
            PlayerAction orders = new PlayerAction();
            for (Unit unit : state.getUnits()) {
                if (unit.getPlayer() == player && state.getActionAssignment(unit) == null) {
                    orders.addUnitAction(unit, choose(unit, state));
                }
            }
            return orders;
        }

        @Override
        public void reset() {}

        @Override
        public AI clone() {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<ParameterSpecification> getParameters() {
            return List.of();
        }
    }

    /** Uses every source of randomness and a static field, and talks. */
    public static class Wanderer extends Base {
        private static final Random RANDOM = new Random();
        private static int calls;

        public Wanderer(UnitTypeTable table) {}

        @Override
        UnitAction choose(Unit unit, GameState state) {
            System.out.println("wandering");
            new Exception("wandering").printStackTrace();
            return new UnitAction(UnitAction.TYPE_MOVE, (RANDOM.nextInt(4) + (int) (4 * Math.random()) + calls++) % 4);
        }
    }

    /** Waits ten ticks for each unit that it sees. */
    public static class Counter extends Base {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            return new UnitAction(UnitAction.TYPE_NONE, 10 * state.getUnits().size());
        }
    }

    /** Thinks for 100 ms by its clock, then waits a tick for each reading, up to 100,000. */
    public static class Thinker extends Base {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            int readings = 0;
            for (long start = System.currentTimeMillis(); System.currentTimeMillis() - start < 100; ) {
                readings++;
            }
            return new UnitAction(UnitAction.TYPE_NONE, Math.min(readings, 100_000));
        }
    }

    public static class Diarist extends Counter {
        private Path folder;

        @Override
        public void preGameAnalysis(GameState state, long millis, String where) throws Exception {
            folder = Path.of(where);
            Files.writeString(folder.resolve("before"), millis + " ms");
        }

        @Override
        public void gameOver(int winner) throws Exception {
            Files.writeString(folder.resolve("after"), "player " + winner);
        }
    }

    /** Searches in parallel, and never shuts its pool down. */
    public static class Pooled extends Counter {
        ExecutorService pool = newPool();

        ExecutorService newPool() {
            return Executors.newFixedThreadPool(2);
        }

        @Override
        UnitAction choose(Unit unit, GameState state) {
            return CompletableFuture.supplyAsync(() -> super.choose(unit, state), pool).join();
        }
    }

    public static class Scheduled extends Pooled {
        @Override
        ExecutorService newPool() {
            return Executors.newScheduledThreadPool(1);
        }
    }

    /** Hands 1 ms jobs to a pool for 100 ms by its clock, then waits a tick for each job. */
    public static class Delegator extends Pooled {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            int jobs = 0;
            for (long start = System.currentTimeMillis(); System.currentTimeMillis() - start < 100; jobs++) {
                CompletableFuture.runAsync(() -> LockSupport.parkNanos(1_000_000), pool).join();
            }
            return new UnitAction(UnitAction.TYPE_NONE, jobs);
        }
    }

    /** Waits for as many ticks as its clock and the one in Java's common pool differ in hours, plus 5. */
    public static class Streamer extends Base {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            CompletableFuture<Long> there = new CompletableFuture<>();
            ForkJoinPool.commonPool().execute(() -> there.complete(System.currentTimeMillis()));
            long difference = there.orTimeout(9, TimeUnit.SECONDS).join() - System.currentTimeMillis();
            return new UnitAction(UnitAction.TYPE_NONE, 5 + (int) Math.abs(difference / 3_600_000));
        }
    }

    /** Says what it knows of itself, and thinks for as long as it has been told to. */
    public static class Budgeted extends AIWithComputationBudget {
        public Budgeted() {
            super(20, -1);
        }

        @Override
        public PlayerAction getAction(int player, GameState state) {
            int readings = 0;
            for (long start = System.currentTimeMillis(); System.currentTimeMillis() - start < TIME_BUDGET; ) {
                readings++;
            }
            Object source = getClass().getProtectionDomain().getCodeSource().getLocation();
            System.out.println(TIME_BUDGET + " " + readings + " " + source);
            return new PlayerAction();
        }

        @Override
        public void reset() {}

        @Override
        public AI clone() {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<ParameterSpecification> getParameters() {
            return List.of();
        }
    }

    public static class Thrower extends Base {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            return new UnitAction(UnitAction.TYPE_NONE, 1 / (3 - state.getTime()));
        }
    }

    public static class Quitter extends Base {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            System.exit(3);
            return null;
        }
    }

    public static class Hanger extends Base {
        @Override
        UnitAction choose(Unit unit, GameState state) {
            while (true) {
                Thread.onSpinWait();
            }
        }
    }
}
