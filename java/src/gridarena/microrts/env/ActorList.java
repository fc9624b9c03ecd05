package gridarena.microrts.env;

/**
 * The acting units of one side in one chunk of games, as rows of the side's flattened action array.
 * Each chunk fills its own list, and the lists are joined when all are done.
 */
final class ActorList {
    final long[] rows;
    int count;
    /** Where this list begins in the joined one. */
    int start;

    ActorList(int capacity) {
        rows = new long[capacity];
    }
}
