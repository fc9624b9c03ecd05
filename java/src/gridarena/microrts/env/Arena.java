package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Tape;

/** One game of a batch, through all its episodes: the caller's slot against a bot or another slot. */
class Arena {
    /** As the index of a map: one is to be drawn; or, of a game under way, it is not in the list. */
    static final int ANY_MAP = -1;
    /** Keeps a step short when a player never has anything to decide. */
    private static final int MAX_TICKS_PER_STEP = 1000;

    final Game game;
    final Settings settings;
    final Slot home;
    boolean finished;
    /** Null unless the game is being recorded. */
    Journal journal;
    /** If not null, it gives both players' orders. */
    Script script;
    /** The index of the map being played. */
    int map;
    /** Of the orders that were carried out since the episode began here. It tells games apart. */
    long ordersHash;

    /** If not null, it plays in the home slot. */
    private final Bot pilot;
    /** Exactly one of these two is null. */
    private final Slot away;
    private final Bot bot;
    private final int botName;
    private final boolean selfPlay;
    private final Rng sampler = new Rng();
    private long seed;
    private int episode;

    Arena(Settings settings, Slot home, Bot pilot, Slot away, Bot bot, Lineup lineup) {
        this.settings = settings;
        this.home = home;
        this.pilot = pilot;
        this.away = away;
        this.bot = bot;
        botName = lineup.botName().hashCode();
        selfPlay = lineup.hasSlotOn(0);
        game = new Game(settings.setup());
    }

    void seed(long gameSeed) {
        seed = gameSeed;
        episode = -1;
    }

    /** Goes on from where it stands with the random streams of a first episode with this seed. */
    void reseed(long gameSeed) {
        seed = gameSeed;
        episode = 0;
        game.rng.seed(seed, episode, Rng.Stream.RULES);
        sampler.seed(seed, episode, Rng.Stream.SAMPLER);
        for (Bot one : new Bot[] {pilot, bot, home.teacher, away == null ? null : away.teacher}) {
            if (one != null) {
                one.reseed(seed, episode);
            }
        }
    }

    /** Starts the next episode on one of the batch's maps, on ANY_MAP, or on {@code other} if there is one. */
    void restart(int chosenMap, MapSource other, Scratch scratch) {
        episode++;
        ordersHash = 0;
        finished = false;
        if (other == null) {
            map = setUp(game, settings.maps(), chosenMap, seed, episode, scratch);
        } else {
            setUp(game, new MapSource[] {other}, ANY_MAP, seed, episode, scratch);
            map = ANY_MAP;
        }
        sampler.seed(seed, episode, Rng.Stream.SAMPLER);
        scratch.rng.seed(seed, episode, Rng.Stream.SEAT);
        int seat = selfPlay ? 0 : settings.seat() == Settings.RANDOM_SEAT ? scratch.rng.below(2) : settings.seat();
        home.start(seat, game);
        if (pilot != null) {
            pilot.start(seat, seed, episode);
        }
        if (away != null) {
            away.start(1 - seat, game);
        } else {
            bot.start(1 - seat, seed, episode);
        }
        meetPosition(scratch);
        report(0, 0, false);
        announce(false);
    }

    /** Returns the index of the map. */
    static int setUp(Game game, MapSource[] maps, int map, long seed, int episode, Scratch scratch) {
        int drawn = drawMap(maps, seed, episode, scratch.rng);
        int index = map == ANY_MAP ? drawn : map;
        maps[index].setUp(game, scratch.rng, scratch.flood);
        game.rng.seed(seed, episode, Rng.Stream.RULES);
        return index;
    }

    /** Plays the orders in the buffers; or, if the episode has ended, starts the next. */
    final void step(Scratch scratch) {
        if (finished) {
            restart(ANY_MAP, null, scratch);
            return;
        }
        play(scratch);
        if (finished && game.isOver()) {
            for (int player = 0; player < 2; player++) {
                if (botOf(player) != null) {
                    botOf(player).gameOver(game.winner());
                }
            }
        }
    }

    void play(Scratch scratch) {
        double materialWeight = Slot.materialWeight(settings.weights());
        double materialBefore = materialWeight == 0 ? 0 : Material.balance(game.board);
        int start = game.board.time;
        boolean mustAsk;
        do {
            playTick(game.board.time == start, scratch);
            for (int skipped = 0; skipped < settings.frameSkip() && !hasEnded(); skipped++) {
                game.tick();
            }
            finished = hasEnded();
            mustAsk = findActors(scratch) || !settings.skipTicks() || game.board.time - start >= MAX_TICKS_PER_STEP;
        } while (!finished && !mustAsk && !hasFailedBot());
        show(scratch);
        double gain = materialWeight == 0 ? 0 : Material.balance(game.board) - materialBefore;
        report(game.board.time - start, materialWeight * gain, true);
    }

    void listActors() {
        home.listActors();
        if (away != null) {
            away.listActors();
        }
    }

    void sample() {
        home.sample(sampler);
        if (selfPlay) {
            away.sample(sampler);
        }
    }

    void advise(Scratch scratch) {
        home.advise(game, finished, scratch);
        if (selfPlay) {
            away.advise(game, finished, scratch);
        }
    }

    void save(Tape out) {
        out.putLong(seed);
        out.put(episode).put(finished).put(map);
        sampler.save(out);
        GameCodec.save(game, out);
        home.save(game.board, out);
        if (pilot != null) {
            pilot.save(game.board, out);
        }
        if (away != null) {
            away.save(game.board, out);
        } else {
            bot.save(game.board, out);
        }
        saveTurn(out);
    }

    /** Reads what {@link #save} wrote. Version 1 had neither the map's index nor sightings. */
    void load(Tape in, int version, Scratch scratch) {
        seed = in.nextLong();
        episode = in.next();
        finished = in.nextFlag();
        MapSource[] maps = settings.maps();
        map = version == 1 ? drawMap(maps, seed, episode, scratch.rng) : in.next(ANY_MAP, maps.length - 1);
        sampler.load(in);
        GameCodec.load(game, in);
        home.load(game, version, in);
        if (pilot != null) {
            pilot.load(game.board, in);
        }
        if (away != null) {
            away.load(game, version, in);
        } else {
            bot.load(game.board, in);
        }
        meetPosition(scratch);
        loadTurn(in, scratch);
        report(0, 0, false);
        announce(false);
    }

    /** It shares this arena's game, so it holds only until that changes. */
    SavedGame toSaved() {
        SavedGame.Seat[] seats = new SavedGame.Seat[2];
        seats[home.player] = home.toSeat(game.board);
        seats[1 - home.player] = away != null
                ? away.toSeat(game.board)
                : SavedGame.Seat.ofBot(botName, Tape.of(out -> bot.save(game.board, out)));
        int homePlayer = selfPlay ? SavedGame.BOTH : home.player;
        return new SavedGame(seed, episode, sampler, game, homePlayer, seats, Tape.of(this::saveTurn));
    }

    /** Goes on from a saved game. If the players' memories do not fit here, all meet it afresh. */
    void become(SavedGame saved, int mapIndex, Scratch scratch) {
        map = mapIndex;
        try {
            takeOver(saved, scratch);
        } catch (Tape.Impossible misfit) {
            takeOver(saved.positionAlone(), scratch);
        }
    }

    /** Writes the orders so far of a tick that takes several steps. */
    void saveTurn(Tape out) {}

    /** The position has been shown. An empty tape means that no order has been given yet. */
    void loadTurn(Tape in, Scratch scratch) {}

    /** What the time limit counts. */
    int clock() {
        return game.board.time;
    }

    /** In self-play player 1's orders are screened after player 0 has issued, as in Gym-µRTS. */
    final void playTick(boolean slotsAct, Scratch scratch) {
        if (script != null) {
            playScriptedTick(slotsAct, scratch);
            return;
        }
        for (int player = 0; player < 2; player++) {
            Orders orders = scratch.orders[player];
            orders.clear();
            if (botOf(player) != null) {
                scratch.ask(botOf(player), game, player);
            } else if (slotsAct) {
                Board view = scratch.fog.view(game.board, player);
                readOrders(slotOf(player), view, orders);
                screen(slotOf(player), view, orders, scratch.claimFilter);
            }
            if (selfPlay) {
                issue(player, orders);
            }
        }
        if (!selfPlay) {
            issue(0, scratch.orders[0]);
            issue(1, scratch.orders[1]);
        }
        game.tick();
    }

    void readOrders(Slot slot, Board view, Orders orders) {
        slot.readOrders(view, orders);
    }

    private void screen(Slot slot, Board view, Orders orders, ClaimFilter filter) {
        if (orders.count == 0) {
            return;
        }
        filter.filter(view, slot.player, orders);
        slot.rejected += filter.dropped.count;
        if (journal != null) {
            journal.noteDropped(game.board, filter.dropped);
        }
    }

    private void playScriptedTick(boolean slotsAct, Scratch scratch) {
        for (int player = 0; slotsAct && player < 2; player++) {
            if (slotOf(player) != null) {
                // Only so that the units that wait begin their timers.
                scratch.orders[player].clear();
                readOrders(slotOf(player), game.board, scratch.orders[player]);
            }
        }
        for (Script.Entry entry = script.next(game.board); entry != null; entry = script.next(game.board)) {
            if (!entry.dropped()) {
                issue(entry.player(), entry.orders());
            } else if (slotOf(entry.player()) != null) {
                slotOf(entry.player()).rejected += entry.orders().count;
            }
        }
        game.tick();
    }

    private static int drawMap(MapSource[] maps, long seed, int episode, Rng rng) {
        rng.seed(seed, episode, Rng.Stream.MAP);
        return rng.below(maps.length);
    }

    private void takeOver(SavedGame saved, Scratch scratch) {
        seed = saved.seed();
        episode = saved.episode();
        ordersHash = 0;
        sampler.copyFrom(saved.sampler());
        game.copyFrom(saved.game());
        int ownSeat = settings.seat() == Settings.RANDOM_SEAT ? 0 : settings.seat();
        int seat = selfPlay ? 0 : saved.homePlayer() == SavedGame.BOTH ? ownSeat : saved.homePlayer();
        SavedGame.Seat other = saved.seats()[1 - seat];
        home.takeOver(seat, saved.seats()[seat], game);
        if (pilot != null) {
            pilot.start(seat, seed, episode);
        }
        if (away != null) {
            away.takeOver(1 - seat, other, game);
        } else if (other.bot() == botName && other.memory().length > 0) {
            // A memory begins with its player, and a bot in the wrong seat would order our units.
            Tape.require(other.memory()[0] == 1 - seat);
            bot.load(game.board, new Tape(other.memory()));
        } else {
            bot.start(1 - seat, seed, episode);
        }
        meetPosition(scratch);
        loadTurn(new Tape(saved.turn()), scratch);
        finished = clock() > 0 && hasEnded();
        report(0, 0, finished);
        home.loadOutcome(saved.seats()[seat]);
        if (away != null) {
            away.loadOutcome(other);
        }
        announce(!selfPlay);
    }

    private void meetPosition(Scratch scratch) {
        startTeachers();
        findActors(scratch);
        show(scratch);
    }

    /** An opponent policy that has not seen the game so far must clear its memory, as at a start. */
    private void announce(boolean opponentIsNew) {
        home.announce(map, clock() == 0);
        if (away != null) {
            away.announce(map, clock() == 0 || opponentIsNew);
        }
    }

    private void startTeachers() {
        home.startTeacher(seed, episode);
        if (away != null) {
            away.startTeacher(seed, episode);
        }
    }

    private boolean hasEnded() {
        return game.isOver() || clock() >= settings.maxTicks() || script != null && clock() >= script.stop;
    }

    private boolean hasFailedBot() {
        return (bot != null && bot.hasFailed()) || (pilot != null && pilot.hasFailed());
    }

    private Bot botOf(int player) {
        return player == home.player ? pilot : bot;
    }

    private void issue(int player, Orders orders) {
        if (journal != null) {
            journal.note(game.board, orders);
        }
        int rejected = game.issue(orders);
        for (int i = 0; i < orders.count; i++) {
            if (Action.kind(orders.action[i]) != Action.WAIT) {
                long when = (long) game.board.time << 32 | game.board.units.cell[orders.unit[i]];
                ordersHash = Rng.mix(Rng.mix(ordersHash + when) + orders.action[i]);
            }
        }
        Slot slot = slotOf(player);
        if (slot != null) {
            slot.rejected += rejected;
            slot.earn(game.board, orders);
        }
    }

    final Slot slotOf(int player) {
        return player == home.player ? home : away;
    }

    final boolean findActors(Scratch scratch) {
        boolean anyChoice = pilot == null && home.findActors(scratch.fog.view(game.board, home.player));
        if (away != null) {
            anyChoice |= away.findActors(scratch.fog.view(game.board, away.player));
        }
        return anyChoice;
    }

    final void show(Scratch scratch) {
        home.show(game, scratch);
        if (away != null) {
            away.show(game, scratch);
        }
        game.changes.clear();
    }

    private void report(int elapsed, double shaping, boolean canEnd) {
        boolean terminated = canEnd && game.isOver();
        boolean timedOut = canEnd && clock() >= settings.maxTicks();
        home.report(game, elapsed, terminated, timedOut, settings.weights(), shaping);
        if (away != null) {
            away.report(game, elapsed, terminated, timedOut, settings.weights(), shaping);
        }
    }
}
