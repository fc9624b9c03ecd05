package gridarena.microrts.env;

import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Tape;

/** Saves and loads an arena: with its players, as part of its batch; or as a {@link SavedGame}. */
final class ArenaCodec {
    private ArenaCodec() {}

    static void save(Arena arena, Tape out) {
        out.putLong(arena.seed);
        out.put(arena.episode).put(arena.finished).put(arena.map);
        arena.sampler.save(out);
        GameCodec.save(arena.game, out);
        arena.home.save(arena.game.board, out);
        if (arena.pilot != null) {
            arena.pilot.save(arena.game.board, out);
        }
        if (arena.away != null) {
            arena.away.save(arena.game.board, out);
        } else {
            arena.bot.save(arena.game.board, out);
        }
        arena.saveTurn(out);
    }

    /** Reads what {@link #save} wrote. Version 1 had neither the map's index nor sightings. */
    static void load(Arena arena, Tape in, int version, Scratch scratch) {
        arena.seed = in.nextLong();
        arena.episode = in.next();
        arena.finished = in.nextFlag();
        MapSource[] maps = arena.settings.maps();
        arena.map = version == 1
                ? Arena.drawMap(maps, arena.seed, arena.episode, scratch.rng)
                : in.next(Arena.ANY_MAP, maps.length - 1);
        arena.sampler.load(in);
        GameCodec.load(arena.game, in);
        arena.home.load(arena.game, version, in);
        if (arena.pilot != null) {
            arena.pilot.load(arena.game.board, in);
        }
        if (arena.away != null) {
            arena.away.load(arena.game, version, in);
        } else {
            arena.bot.load(arena.game.board, in);
        }
        arena.meetPosition(scratch);
        arena.loadTurn(in, scratch);
        arena.report(0, 0, false);
        arena.announce(false);
    }

    /** It shares the arena's game, so it holds only until that changes. */
    static SavedGame toSaved(Arena arena) {
        SavedGame.Seat[] seats = new SavedGame.Seat[2];
        seats[arena.home.player] = arena.home.toSeat(arena.game.board);
        seats[1 - arena.home.player] = arena.away != null
                ? arena.away.toSeat(arena.game.board)
                : SavedGame.Seat.ofBot(arena.botName, Tape.of(out -> arena.bot.save(arena.game.board, out)));
        int homePlayer = arena.selfPlay ? SavedGame.BOTH : arena.home.player;
        return new SavedGame(
                arena.seed, arena.episode, arena.sampler, arena.game, homePlayer, seats, Tape.of(arena::saveTurn));
    }

    /** Goes on from a saved game. If the players' memories do not fit here, all meet it afresh. */
    static void become(Arena arena, SavedGame saved, int mapIndex, Scratch scratch) {
        arena.map = mapIndex;
        try {
            takeOver(arena, saved, scratch);
        } catch (Tape.Impossible misfit) {
            takeOver(arena, saved.positionAlone(), scratch);
        }
    }

    private static void takeOver(Arena arena, SavedGame saved, Scratch scratch) {
        arena.seed = saved.seed();
        arena.episode = saved.episode();
        arena.ordersHash = 0;
        arena.sampler.copyFrom(saved.sampler());
        arena.game.copyFrom(saved.game());
        int ownSeat = arena.settings.seat() == Settings.RANDOM_SEAT ? 0 : arena.settings.seat();
        int seat = arena.selfPlay ? 0 : saved.homePlayer() == SavedGame.BOTH ? ownSeat : saved.homePlayer();
        SavedGame.Seat other = saved.seats()[1 - seat];
        arena.home.takeOver(seat, saved.seats()[seat], arena.game);
        if (arena.pilot != null) {
            arena.pilot.start(seat, arena.seed, arena.episode);
        }
        if (arena.away != null) {
            arena.away.takeOver(1 - seat, other, arena.game);
        } else if (other.bot() == arena.botName && other.memory().length > 0) {
            // A memory begins with its player, and a bot in the wrong seat would order our units.
            Tape.require(other.memory()[0] == 1 - seat);
            arena.bot.load(arena.game.board, new Tape(other.memory()));
        } else {
            arena.bot.start(1 - seat, arena.seed, arena.episode);
        }
        arena.meetPosition(scratch);
        arena.loadTurn(new Tape(saved.turn()), scratch);
        arena.finished = arena.clock() > 0 && arena.hasEnded();
        arena.report(0, 0, arena.finished);
        arena.home.loadOutcome(saved.seats()[seat]);
        if (arena.away != null) {
            arena.away.loadOutcome(other);
        }
        arena.announce(!arena.selfPlay);
    }
}
