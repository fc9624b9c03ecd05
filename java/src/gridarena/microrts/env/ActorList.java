package gridarena.microrts.env;

/** The acting units of one side in one chunk of games, and what they have been told to do. */
final class ActorList {
    /** Each actor's row in the side's array of actions. */
    final int[] rows;
    /** For each actor in turn, the components of its action. They are in range. */
    final short[] answers;
    int count;
    /** The rows that are not zero in the array that samples reuse. */
    final int[] sampledRows;
    int sampledCount;

    ActorList(int capacity, Encoding encoding) {
        rows = new int[capacity];
        answers = new short[capacity * encoding.choices().length];
        sampledRows = new int[capacity];
    }
}
