package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Tape;

/** One game of a batch, through all its episodes: the caller's slot against a bot or another slot. */
class Arena {
    /** As the index of a map: one is to be drawn; or, of a game under way, it is not in the list. */
    static final int ANY_MAP = -1;
    /** Keeps a step short when a player never has anything to decide. */
    static final int MAX_TICKS_PER_STEP = 1000;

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
    final Bot pilot;
    /** Exactly one of these two is null. */
    final Slot away;
    final Bot bot;
    final int botName;
    final boolean selfPlay;
    final Rng sampler = new Rng();
    long seed;
    int episode;

    Arena(Settings settings, Slot home, Bot pilot, Slot away, Bot bot, Lineup lineup) {
        this.settings = settings;
        this.home = home;
        this.pilot = pilot;
        this.away = away;
        this.bot = bot;
        botName = lineup.botName().hashCode();
        selfPlay = lineup.hasSlotOn(0);
        game = new Game(settings.setup());
        if (selfPlay) {
            home.pairWith(away);
        }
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

    /** Plays the actors' answers; or, if the episode has ended, starts the next. */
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

    void sample(ActionArray out) {
        home.sample(sampler, out);
        if (selfPlay) {
            away.sample(sampler, out);
        }
    }

    void advise(ActionArray out, Scratch scratch) {
        home.advise(game, finished, out, scratch);
        if (selfPlay) {
            away.advise(game, finished, out, scratch);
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

    /** Whether the episode has had a step. */
    boolean hasBegun() {
        return clock() > 0;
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

    final void screen(Slot slot, Board view, Orders orders, ClaimFilter filter) {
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

    static int drawMap(MapSource[] maps, long seed, int episode, Rng rng) {
        rng.seed(seed, episode, Rng.Stream.MAP);
        return rng.below(maps.length);
    }

    final void meetPosition(Scratch scratch) {
        startTeachers();
        findActors(scratch);
        show(scratch);
    }

    /** An opponent policy that has not seen the game so far must clear its memory, as at a start. */
    final void announce(boolean opponentIsNew) {
        home.announce(map, !hasBegun());
        if (away != null) {
            away.announce(map, !hasBegun() || opponentIsNew);
        }
    }

    private void startTeachers() {
        home.startTeacher(seed, episode);
        if (away != null) {
            away.startTeacher(seed, episode);
        }
    }

    final boolean hasEnded() {
        return game.isOver() || clock() >= settings.timeLimit(game.board) || script != null && clock() >= script.stop;
    }

    private boolean hasFailedBot() {
        return (bot != null && bot.hasFailed()) || (pilot != null && pilot.hasFailed());
    }

    private Bot botOf(int player) {
        return player == home.player ? pilot : bot;
    }

    final void issue(int player, Orders orders) {
        if (orders.count == 0) {
            return;
        }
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

    final void report(int elapsed, double shaping, boolean canEnd) {
        boolean terminated = canEnd && game.isOver();
        boolean timedOut = canEnd && clock() >= settings.timeLimit(game.board);
        home.report(game, elapsed, terminated, timedOut, settings.weights(), shaping);
        if (away != null) {
            away.report(game, elapsed, terminated, timedOut, settings.weights(), shaping);
        }
    }
}
