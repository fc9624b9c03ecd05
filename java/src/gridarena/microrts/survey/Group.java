package gridarena.microrts.survey;

/** Some of a scene's pieces, oldest first. */
public final class Group {
    public final Piece[] pieces;
    public int count;

    public Group(int capacity) {
        pieces = new Piece[capacity];
    }

    public void add(Piece piece) {
        pieces[count++] = piece;
    }

    /** Of those that do not gather. By cost, with a worker at half, and half of each going with its hit points. */
    public double strengthNear(Piece centre, int steps) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            Piece piece = pieces[i];
            if (!piece.gathers() && piece.manhattan(centre) <= steps) {
                double health = Math.min(1, (double) piece.hp / piece.type.hp());
                sum += Roles.price(piece.type) * (piece.type.isSoldier() ? 2 : 1) * (1 + health);
            }
        }
        return sum;
    }
}
