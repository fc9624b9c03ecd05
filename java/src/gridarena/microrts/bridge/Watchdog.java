package gridarena.microrts.bridge;

import gridarena.microrts.bots.Bot;
import java.util.ArrayList;
import java.util.List;

/** Watches the bots from jars in some games, from the thread that waits for those games. */
public final class Watchdog {
    /** A bot that has thrown, hung or overrun. The tick is -1 if its game was over by then. */
    public record Report(int game, int player, int tick, JarBotSpec bot, String problem, boolean overran) {}

    private final List<JarBot> bots = new ArrayList<>();
    private final List<Integer> games = new ArrayList<>();

    public void watch(Bot bot, int game) {
        if (bot instanceof JarBot fromJar) {
            bots.add(fromJar);
            games.add(game);
        }
    }

    public boolean isNeeded() {
        return !bots.isEmpty();
    }

    /** After each wait of so long: a bot that has been in one call for longer than it may, or null. */
    public Report overdue(long pollMillis) {
        for (int i = 0; i < bots.size(); i++) {
            JarBotSpec spec = bots.get(i).spec;
            if (bots.get(i).context.watch(pollMillis) > spec.timeoutMillis()) {
                String problem = "did not answer within " + spec.timeoutMillis() / 1000.0 + " s";
                return bots.get(i).report(games.get(i), problem);
            }
        }
        return null;
    }

    /** Whether {@link #takeFailure} has something to give. */
    public boolean hasFailure() {
        for (int i = 0; i < bots.size(); i++) {
            if (bots.get(i).hasFailed()) {
                return true;
            }
        }
        return false;
    }

    /** A failure that has not been reported yet, or null. Only while no game is being played. */
    public Report takeFailure() {
        for (int i = 0; i < bots.size(); i++) {
            JarBot bot = bots.get(i);
            if (bot.failure != null) {
                Report report = bot.report(games.get(i), bot.failure);
                bot.failure = null;
                return report;
            }
        }
        return null;
    }

    /** From now on, a thread that enters or leaves a bot abandons its games at once. */
    public void cancelAll() {
        for (JarBot bot : bots) {
            bot.context.cancel();
        }
    }

    public boolean isInBot(Thread thread) {
        return bots.stream().anyMatch(bot -> bot.context.thread() == thread);
    }

    /** For benchmarks. */
    public long[] nanosInBotsAndBridge() {
        return new long[] {
            bots.stream().mapToLong(bot -> bot.botNanos).sum(), bots.stream().mapToLong(bot -> bot.bridgeNanos).sum()
        };
    }

    public void closeLibraries() {
        bots.forEach(JarBot::closeOwnLibrary);
    }
}
