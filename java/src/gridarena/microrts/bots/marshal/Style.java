package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Tape;

/** Tastes that are drawn for each game, from ranges over which the bot is about equally strong. */
final class Style {
    private static final int MIN_OPENING_WORKERS = 2;
    private static final int MAX_OPENING_WORKERS = 3;
    private static final int MIN_RUNNER_PERCENT = 30;
    private static final int MAX_RUNNER_PERCENT = 70;
    private static final int MAX_BIAS_STEPS = 4;
    private static final int MOST_STORED = 200;

    /** The workers that it wants before its first barracks. */
    int openingWorkers;
    /** The runners that it wants for every hundred enemy shooters that have no guard. */
    int runnerPercent;
    /** How much nearer than an enemy unit it takes an enemy building to be. May be negative. */
    int buildingBias;

    void draw(Rng rng) {
        openingWorkers = rng.between(MIN_OPENING_WORKERS, MAX_OPENING_WORKERS);
        runnerPercent = rng.between(MIN_RUNNER_PERCENT, MAX_RUNNER_PERCENT);
        buildingBias = rng.between(-MAX_BIAS_STEPS, MAX_BIAS_STEPS);
    }

    void save(Tape out) {
        out.put(openingWorkers).put(runnerPercent).put(buildingBias);
    }

    /** The bounds are wide, so that stored states outlive a change of the ranges. */
    void load(Tape in) {
        openingWorkers = in.next(0, MOST_STORED);
        runnerPercent = in.next(0, MOST_STORED);
        buildingBias = in.next(-MOST_STORED, MOST_STORED);
    }
}
