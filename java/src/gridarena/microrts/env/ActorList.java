package gridarena.microrts.env;

/** The acting units of one side in one chunk of games, and what they have been told to do. */
final class ActorList {
    /** Each actor's row in the side's array of actions. */
    final int[] rows;
    /** Each actor's choice, or what {@link GridActions#gather} makes of its row. A wait is 0. */
    final int[] answers;
    int count;
    /** The rows that are not zero in the array that samples reuse. */
    final int[] sampledRows;
    int sampledCount;

    ActorList(int capacity) {
        rows = new int[capacity];
        answers = new int[capacity];
        sampledRows = new int[capacity];
    }
}
