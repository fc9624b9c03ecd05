package gridarena.microrts.bridge;

/** The threads that run bots' code. Those that a bot starts inherit their group. */
public final class BotThreads {
    public static final ThreadGroup GROUP = new ThreadGroup("gridarena");

    private BotThreads() {}

    /** Whether a bot has left a thread that Java would wait for at exit. */
    public static boolean blockExit() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> !thread.isDaemon() && GROUP.parentOf(thread.getThreadGroup()));
    }
}
