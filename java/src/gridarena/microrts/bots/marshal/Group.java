package gridarena.microrts.bots.marshal;

/** Some of a scene's pieces, oldest first. */
final class Group {
    final Piece[] pieces;
    int count;

    Group(int capacity) {
        pieces = new Piece[capacity];
    }

    void add(Piece piece) {
        pieces[count++] = piece;
    }
}
