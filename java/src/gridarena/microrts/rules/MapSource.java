package gridarena.microrts.rules;

/** Where an episode's first position comes from. Immutable, and shared between threads. */
public interface MapSource {
    /** Starts the game over, drawing any choices from {@code rng} and searching with {@code flood}. */
    void setUp(Game game, Rng rng, Flood flood);
}
