package gridarena.microrts.entry;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;

/** The player in this jar. An entry and its clones share one, and so one child process. */
final class Exported {
    private final Properties description = new Properties();
    private Child child;
    private boolean isCold = true;

    Exported() throws IOException {
        try (InputStream in = open("entry.properties")) {
            description.load(in);
        }
    }

    String name() {
        return description.getProperty("name");
    }

    /** A child that has died is replaced, so that it costs only the games that it was in. */
    synchronized Seat newSeat() throws IOException {
        long seed = Long.getLong("gridarena.seed", ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
        if (description.containsKey("bot")) {
            return new BotSeat(description.getProperty("bot"), seed);
        }
        if (child == null || !child.isAlive()) {
            try (InputStream in = open("player.zip")) {
                child = new Child(System.getProperty("gridarena.python", description.getProperty("python")), in.readAllBytes());
            }
            isCold = true;
        }
        return new PythonSeat(child, seed);
    }

    /** True once for each process that the player runs in. */
    synchronized boolean takeCold() {
        boolean was = isCold;
        isCold = false;
        return was;
    }

    synchronized void stopChild() {
        if (child != null) {
            child.stop();
        }
    }

    private static InputStream open(String resource) throws IOException {
        InputStream in = Exported.class.getResourceAsStream(resource);
        if (in == null) {
            throw new IOException("This jar lacks " + resource + ". Make it again with `gridarena export`.");
        }
        return in;
    }
}
