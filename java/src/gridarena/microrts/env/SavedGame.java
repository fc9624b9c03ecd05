package gridarena.microrts.env;

import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;

/**
 * One game, apart from its batch and from who plays it. Many threads may read it at once.
 *
 * @param homePlayer the caller's player, or BOTH in self-play
 * @param seats by player
 * @param turn the orders so far of a tick under unit action simulation; otherwise empty
 */
record SavedGame(long seed, int episode, Rng sampler, Game game, int homePlayer, Seat[] seats, int[] turn) {
    static final int BOTH = -1;
    static final int[] NOTHING = {};

    /**
     * What whoever played one side knew. A part that this player did not have is empty.
     *
     * @param bot the hash of the name of the bot whose memory this is
     */
    record Seat(int bot, int[] memory, int[] waitTimers, int[] sightings, int[] outcome) {
        static final Seat EMPTY = new Seat(0, NOTHING, NOTHING, NOTHING, NOTHING);

        static Seat ofBot(int name, int[] memory) {
            return new Seat(name, memory, NOTHING, NOTHING, NOTHING);
        }
    }

    /** The position alone: everyone meets it afresh. */
    SavedGame positionAlone() {
        return new SavedGame(seed, episode, sampler, game, homePlayer, new Seat[] {Seat.EMPTY, Seat.EMPTY}, NOTHING);
    }

    static SavedGame read(Setup setup, Tape in) {
        long seed = in.nextLong();
        int episode = in.next();
        Rng sampler = new Rng();
        sampler.load(in);
        Game game = new Game(setup);
        GameCodec.load(game, in);
        int homePlayer = in.next(BOTH, 1);
        Seat[] seats = new Seat[2];
        for (int player = 0; player < 2; player++) {
            seats[player] = new Seat(in.next(), in.nextBlock(), in.nextBlock(), in.nextBlock(), in.nextBlock());
        }
        SavedGame saved = new SavedGame(seed, episode, sampler, game, homePlayer, seats, in.nextBlock());
        Tape.require(!in.hasNext());
        return saved;
    }

    void write(Tape out) {
        out.putLong(seed);
        out.put(episode);
        sampler.save(out);
        GameCodec.save(game, out);
        out.put(homePlayer);
        for (Seat seat : seats) {
            out.put(seat.bot);
            out.putBlock(seat.memory);
            out.putBlock(seat.waitTimers);
            out.putBlock(seat.sightings);
            out.putBlock(seat.outcome);
        }
        out.putBlock(turn);
    }
}
