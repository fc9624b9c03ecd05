package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Rng;
import gridarena.microrts.rules.Tape;

/** One game of a batch, through all its episodes: the caller's slot against a bot or another slot. */
final class Arena {
    /** Keeps a step short when a player never has anything to decide. */
    private static final int MAX_TICKS_PER_STEP = 1000;

    final Game game;
    private final Settings settings;
    private final Slot home;
    /** Exactly one of these two is null. */
    private final Slot away;
    private final Bot bot;
    private final boolean selfPlay;
    private final Rng sampler = new Rng();
    private long seed;
    private int episode;
    private boolean finished;

    Arena(Settings settings, Slot home, Slot away, Bot bot, boolean selfPlay) {
        this.settings = settings;
        this.home = home;
        this.away = away;
        this.bot = bot;
        this.selfPlay = selfPlay;
        game = new Game(settings.setup());
    }

    void seed(long gameSeed) {
        seed = gameSeed;
        episode = -1;
    }

    void restart(Scratch scratch) {
        episode++;
        finished = false;
        setUp(game, settings.maps(), seed, episode, scratch);
        sampler.seed(seed, episode, Rng.Stream.SAMPLER);
        scratch.rng.seed(seed, episode, Rng.Stream.SEAT);
        int seat = selfPlay ? 0 : settings.seat() == Settings.RANDOM_SEAT ? scratch.rng.below(2) : settings.seat();
        home.start(seat);
        if (away != null) {
            away.start(1 - seat);
        } else {
            bot.start(1 - seat, seed, episode);
        }
        findActors(scratch);
        show(scratch);
        report(0, 0);
    }

    static void setUp(Game game, MapSource[] maps, long seed, int episode, Scratch scratch) {
        scratch.rng.seed(seed, episode, Rng.Stream.MAP);
        maps[scratch.rng.below(maps.length)].setUp(game, scratch.rng, scratch.flood);
        game.rng.seed(seed, episode, Rng.Stream.RULES);
    }

    /** Plays the orders in the buffers; or, if the episode has ended, starts the next. */
    void step(Scratch scratch) {
        if (finished) {
            restart(scratch);
            return;
        }
        double materialWeight = Slot.materialWeight(settings.weights());
        double materialBefore = materialWeight == 0 ? 0 : Material.balance(game.board);
        int elapsed = 0;
        boolean mustAsk;
        do {
            playTick(elapsed == 0, scratch);
            elapsed++;
            finished = game.isOver() || game.board.time >= settings.maxTicks();
            mustAsk = findActors(scratch) || !settings.skipTicks() || elapsed == MAX_TICKS_PER_STEP;
        } while (!finished && !mustAsk);
        show(scratch);
        report(elapsed, materialWeight == 0 ? 0 : materialWeight * (Material.balance(game.board) - materialBefore));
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

    void save(Tape out) {
        out.putLong(seed);
        out.put(episode).put(finished);
        sampler.save(out);
        GameCodec.save(game, out);
        home.save(game.board, out);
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
        if (away != null) {
            away.load(game.board, in);
        } else {
            bot.load(game.board, in);
        }
        findActors(scratch);
        show(scratch);
        report(0, 0);
    }

    /** In self-play player 1's orders are screened after player 0 has issued, as in Gym-µRTS. */
    private void playTick(boolean slotsAct, Scratch scratch) {
        for (int player = 0; player < 2; player++) {
            Orders orders = scratch.orders[player];
            orders.clear();
            Slot slot = slotOf(player);
            if (slot == null) {
                bot.act(scratch.fog.view(game.board, player), orders, scratch.bench);
            } else if (slotsAct) {
                slot.readOrders(scratch.fog.view(game.board, player), scratch, orders);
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

    private void issue(int player, Orders orders) {
        game.issue(orders);
        Slot slot = slotOf(player);
        if (slot != null) {
            slot.earn(game.board, orders);
        }
    }

    private Slot slotOf(int player) {
        return player == home.player ? home : away;
    }

    private boolean findActors(Scratch scratch) {
        boolean anyChoice = home.findActors(scratch.fog.view(game.board, home.player));
        if (away != null) {
            anyChoice |= away.findActors(scratch.fog.view(game.board, away.player));
        }
        return anyChoice;
    }

    private void show(Scratch scratch) {
        home.show(game, scratch);
        if (away != null) {
            away.show(game, scratch);
        }
        game.changes.clear();
    }

    private void report(int elapsed, double shaping) {
        boolean timedOut = elapsed > 0 && game.board.time >= settings.maxTicks();
        home.report(game, elapsed, timedOut, settings.weights(), shaping);
        if (away != null) {
            away.report(game, elapsed, timedOut, settings.weights(), shaping);
        }
    }
}
