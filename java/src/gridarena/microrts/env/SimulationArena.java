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
 * shown a trial tick on a copy of the game. The last unit's step plays the real one.
 */
final class SimulationArena extends Arena {
    /** This tick's orders so far, waits included, in the order chosen. */
    private final Orders collected;
    /** The reward parts that this tick's trials have paid. */
    private final int[] paid = new int[Slot.REWARD_PARTS];
    private int steps;
    private boolean showsTrial;

    SimulationArena(Settings settings, Slot home, Bot bot, Lineup lineup) {
        super(settings, home, null, null, bot, lineup);
        collected = new Orders(settings.setup().maxUnits());
    }

    @Override
    void restart(int chosenMap, MapSource other, Scratch scratch) {
        steps = 0;
        beginTick();
        super.restart(chosenMap, other, scratch);
    }

    @Override
    void play(Scratch scratch) {
        steps++;
        showsTrial = home.actorCount() > 1;
        home.collectChosen(game.board, collected);
        if (showsTrial) {
            showTrial(scratch);
            home.payDifference(paid);
        } else {
            playTick(true, scratch);
            home.payDifference(paid);
            beginTick();
            findActors(scratch);
            game.changes.addEverything();
            show(scratch);
        }
        boolean terminated = !showsTrial && game.isOver();
        boolean timedOut = steps >= settings.timeLimit(game.board);
        finished = terminated || timedOut;
        home.report(game, showsTrial ? 0 : 1, terminated, timedOut, settings.weights(), 0);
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
        return steps;
    }

    @Override
    void saveTurn(Tape out) {
        out.put(steps).put(showsTrial).put(collected.count);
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
            steps = game.board.time;
            return;
        }
        steps = in.next();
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
