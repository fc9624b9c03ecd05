package gridarena.microrts.env;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Game;
import gridarena.microrts.rules.MapSource;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Tape;
import java.util.Arrays;

/**
 * Unit action simulation: a step orders one unit. While others are still to be ordered, the caller is
 * shown a trial tick on a copy of the game. The last unit's step plays the real one, as with grid actions.
 */
final class SimulationArena extends Arena {
    /** This tick's orders so far, waits included, in the order chosen. */
    private final Orders collected;
    /** The reward parts that this tick's trials have paid. */
    private final int[] paid = new int[Slot.REWARD_PARTS];
    /** The trial steps of this episode that count towards the time limit. */
    private int countedTrials;
    private boolean showsTrial;

    SimulationArena(Settings settings, Slot home, Bot bot, Lineup lineup) {
        super(settings, home, null, null, bot, lineup);
        collected = new Orders(settings.setup().maxUnits());
    }

    @Override
    void restart(int chosenMap, MapSource other, Scratch scratch) {
        countedTrials = 0;
        beginTick();
        super.restart(chosenMap, other, scratch);
    }

    @Override
    void play(Scratch scratch) {
        showsTrial = home.actorCount() > 1;
        boolean ordered = home.collectChosen(game.board, collected);
        if (showsTrial) {
            // A step that orders nobody always counts, or a policy could stop the clock for ever.
            countedTrials += settings.countsTrials() || !ordered ? 1 : 0;
            showTrial(scratch);
            home.payDifference(paid);
            finished = clock() >= settings.timeLimit(game.board);
            home.report(game, 0, false, finished, settings.weights(), 0);
        } else {
            // The real tick pays for all its orders again, so what the trials paid is taken back.
            home.payDifference(paid);
            game.changes.addEverything();
            super.play(scratch);
            beginTick();
        }
    }

    @Override
    void readOrders(Slot slot, Board view, Orders orders) {
        for (int i = 0; i < collected.count; i++) {
            if (Action.kind(collected.action[i]) != Action.WAIT) {
                orders.add(collected.unit[i], collected.action[i]);
            }
        }
    }

    @Override
    int clock() {
        return game.board.time + countedTrials;
    }

    @Override
    boolean hasBegun() {
        return showsTrial || clock() > 0;
    }

    @Override
    void saveTurn(Tape out) {
        out.put(clock()).put(showsTrial).put(collected.count);
        for (int i = 0; i < collected.count; i++) {
            out.put(game.board.units.id[collected.unit[i]]);
            Action.save(collected.action[i], game.board.grid, out);
        }
        for (int part : paid) {
            out.put(part);
        }
    }

    @Override
    void loadTurn(Tape in, Scratch scratch) {
        beginTick();
        if (!in.hasNext()) {
            countedTrials = 0;
            return;
        }
        countedTrials = in.next(game.board.time, Integer.MAX_VALUE) - game.board.time;
        showsTrial = in.nextFlag();
        for (int left = in.next(0, game.board.count); left > 0; left--) {
            int unit = in.nextUnit(game.board, home.player);
            collected.add(unit, Action.load(game.board, in));
            home.dropActor(unit);
        }
        for (int part = 0; part < paid.length; part++) {
            paid[part] = in.next();
        }
        if (showsTrial) {
            showTrial(scratch);
            home.payDifference(paid);
        }
    }

    private void beginTick() {
        collected.clear();
        Arrays.fill(paid, 0);
        showsTrial = false;
    }

    private void showTrial(Scratch scratch) {
        Game trial = scratch.trial;
        trial.copyFrom(game);
        Orders orders = scratch.orders[home.player];
        orders.clear();
        readOrders(home, trial.board, orders);
        scratch.claimFilter.filter(trial.board, home.player, orders);
        trial.issue(orders);
        home.earn(trial.board, orders);
        trial.tick();
        home.show(game.board, trial.board, trial.changes, scratch);
    }
}
