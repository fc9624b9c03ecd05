package gridarena.microrts.bridge;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.BotFactory;
import gridarena.microrts.rules.Setup;

/**
 * A bot from a jar, and how it is run.
 *
 * @param classPath URLs, with the original's engine first
 * @param shared the classes that all games use, or null if each game loads its own, as it must if
 *     the bot keeps anything in static fields
 * @param sitsOut whether the games go on without it after it has thrown
 * @param clockSpeed how much faster the bot's clock runs than its thread's CPU time
 * @param millisPerReading if above 0, the clock is virtual and advances this much at each reading
 * @param budgetMillis if above 0, what is passed to the bot's {@code setTimeBudget}, if it has one
 * @param overrunMillis if above 0, it fails when a decision other than its first takes longer
 * @param preGameMillis if above 0, the time that the bot gets to analyse the map before a game
 * @param preGameFolder where it may keep that analysis, or an empty string
 */
public record JarBotSpec(
        String name, String className, String[] classPath, Library shared, boolean seesAll,
        boolean quiet, boolean sitsOut, double clockSpeed, double millisPerReading, int budgetMillis,
        long timeoutMillis, double overrunMillis, long preGameMillis, String preGameFolder)
        implements BotFactory {

    /** The clock's speed is set so that this much of it lasts as long as the real budget. */
    static final double USUAL_BUDGET_MILLIS = 100;

    @Override
    public Bot create(Setup setup) {
        return new JarBot(this, setup);
    }
}
