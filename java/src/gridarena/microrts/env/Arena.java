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
    static final int ANY_MAP = -1;
    /** Keeps a step short when a player never has anything to decide. */
    private static final int MAX_TICKS_PER_STEP = 1000;

    final Game game;
    final Settings settings;
    final Slot home;
    boolean finished;
    /** Null unless the game is being recorded. */
    Journal journal;
    /** Of the orders that were carried out since the episode began here. It tells games apart. */
    long ordersHash;

    /** If not null, it plays in the home slot. */
    private final Bot pilot;
    /** Exactly one of these two is null. */
    private final Slot away;
    private final Bot bot;
    private final boolean selfPlay;
    private final Rng sampler = new Rng();
    private long seed;
    private int episode;

    Arena(Settings settings, Slot home, Bot pilot, Slot away, Bot bot, boolean selfPlay) {
        this.settings = settings;
        this.home = home;
        this.pilot = pilot;
        this.away = away;
        this.bot = bot;
        this.selfPlay = selfPlay;
        game = new Game(settings.setup());
    }

    void seed(long gameSeed) {
        seed = gameSeed;
        episode = -1;
    }

    /** Starts the next episode on one of the batch's maps, or on ANY_MAP. */
    void restart(int map, Scratch scratch) {
        episode++;
        ordersHash = 0;
        finished = false;
        setUp(game, settings.maps(), map, seed, episode, scratch);
        sampler.seed(seed, episode, Rng.Stream.SAMPLER);
        scratch.rng.seed(seed, episode, Rng.Stream.SEAT);
        int seat = selfPlay ? 0 : settings.seat() == Settings.RANDOM_SEAT ? scratch.rng.below(2) : settings.seat();
        home.start(seat);
        if (pilot != null) {
            pilot.start(seat, seed, episode);
        }
        if (away != null) {
            away.start(1 - seat);
        } else {
            bot.start(1 - seat, seed, episode);
        }
        startTeachers();
        findActors(scratch);
        show(scratch);
        report(0, 0);
    }

    static void setUp(Game game, MapSource[] maps, int map, long seed, int episode, Scratch scratch) {
        scratch.rng.seed(seed, episode, Rng.Stream.MAP);
        int drawn = scratch.rng.below(maps.length);
        maps[map == ANY_MAP ? drawn : map].setUp(game, scratch.rng, scratch.flood);
        game.rng.seed(seed, episode, Rng.Stream.RULES);
    }

    /** Plays the orders in the buffers; or, if the episode has ended, starts the next. */
    final void step(Scratch scratch) {
        if (finished) {
            restart(ANY_MAP, scratch);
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
        report(game.board.time - start, materialWeight * gain);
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
        out.put(episode).put(finished);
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
    }

    void load(Tape in, Scratch scratch) {
        seed = in.nextLong();
        episode = in.next();
        finished = in.nextFlag();
        sampler.load(in);
        GameCodec.load(game, in);
        home.load(game.board, in);
        if (pilot != null) {
            pilot.load(game.board, in);
        }
        if (away != null) {
            away.load(game.board, in);
        } else {
            bot.load(game.board, in);
        }
        startTeachers();
        findActors(scratch);
        show(scratch);
        report(0, 0);
    }

    /** In self-play player 1's orders are screened after player 0 has issued, as in Gym-µRTS. */
    final void playTick(boolean slotsAct, Scratch scratch) {
        for (int player = 0; player < 2; player++) {
            Orders orders = scratch.orders[player];
            orders.clear();
            if (botOf(player) != null) {
                scratch.ask(botOf(player), game, player);
            } else if (slotsAct) {
                readOrders(slotOf(player), scratch.fog.view(game.board, player), scratch, orders);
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

    void readOrders(Slot slot, Board view, Scratch scratch, Orders orders) {
        slot.readOrders(view, scratch, orders);
    }

    private void startTeachers() {
        home.startTeacher(seed, episode);
        if (away != null) {
            away.startTeacher(seed, episode);
        }
    }

    private boolean hasEnded() {
        return game.isOver() || game.board.time >= settings.maxTicks();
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
        game.issue(orders);
        for (int i = 0; i < orders.count; i++) {
            if (Action.kind(orders.action[i]) != Action.WAIT) {
                long when = (long) game.board.time << 32 | game.board.units.cell[orders.unit[i]];
                ordersHash = Rng.mix(Rng.mix(ordersHash + when) + orders.action[i]);
            }
        }
        Slot slot = slotOf(player);
        if (slot != null) {
            slot.earn(game.board, orders);
        }
    }

    private Slot slotOf(int player) {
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

    private void report(int elapsed, double shaping) {
        boolean terminated = elapsed > 0 && game.isOver();
        boolean timedOut = elapsed > 0 && game.board.time >= settings.maxTicks();
        home.report(game, elapsed, terminated, timedOut, settings.weights(), shaping);
        if (away != null) {
            away.report(game, elapsed, terminated, timedOut, settings.weights(), shaping);
        }
    }
}
