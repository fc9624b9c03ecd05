package gridarena.microrts.entry;

import ai.core.AI;
import ai.core.AIWithComputationBudget;
import ai.core.ParameterSpecification;
import gridarena.microrts.rules.Setup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import rts.GameState;
import rts.PlayerAction;
import rts.units.UnitTypeTable;

/**
 * The class that the original's tournament finds in an exported jar.
 *
 * <p>An Exception from {@link #getAction} loses one game. A null, an Error, or a throw from any other
 * call would end the whole tournament.
 */
public final class Entry extends AIWithComputationBudget {
    private static final int BUDGET_MILLIS = 100;
    private static final int REHEARSAL_SIDE = 16;
    private static final long REHEARSAL_MILLIS = 1500;

    private final UnitTypeTable table;
    private final Exported exported;
    private final boolean isClone;
    /** Null between games. */
    private Seat seat;
    /** Null until the game's first tick. */
    private Translator translator;
    private int player;
    private int time;

    public Entry(UnitTypeTable table) throws IOException {
        this(table, new Exported(), false);
    }

    private Entry(UnitTypeTable table, Exported exported, boolean isClone) {
        super(BUDGET_MILLIS, -1);
        this.table = table;
        this.exported = exported;
        this.isClone = isClone;
    }

    @Override
    public AI clone() {
        return new Entry(table, exported, true);
    }

    /** It is not timed, and is called even where there is no analysis. So Python starts here. */
    @Override
    public void reset() {
        leave();
        try {
            seat = exported.newSeat();
            if (exported.takeCold()) {
                Setup setup = Translator.setupOf(table, REHEARSAL_SIDE, REHEARSAL_SIDE, false);
                Rehearsal.play(exported.newSeat(), setup, Rehearsal.anyPosition(setup), REHEARSAL_MILLIS);
            }
        } catch (IOException | RuntimeException | Error postponed) {
            // If the real game has this problem too, getAction reports it.
        }
    }

    @Override
    public void preGameAnalysis(GameState state, long millis) {
        try {
            int[] start = new Translator(state).positionOf(state);
            Translator.actionOf(new int[0], state);
            Rehearsal.play(exported.newSeat(), Translator.setupOf(state), start, Math.min(millis / 4, REHEARSAL_MILLIS));
        } catch (IOException | RuntimeException | Error postponed) {
            // As above.
        }
    }

    @Override
    public PlayerAction getAction(int asked, GameState state) throws Exception {
        try {
            if (translator != null && (asked != player || state.getTime() <= time)) {
                leave(); // Another game has begun, with no reset.
            }
            if (translator == null) {
                seat = seat == null ? exported.newSeat() : seat;
                seat.start(Translator.setupOf(state), asked);
                translator = new Translator(state);
                player = asked;
            }
            time = state.getTime();
            return Translator.actionOf(seat.answer(translator.positionOf(state)), state);
        } catch (IOException | RuntimeException | Error cause) {
            leave();
            String problem = cause instanceof IOException ? cause.getMessage() : cause.toString();
            String message = "The entry " + this + " failed on tick " + state.getTime() + ": " + problem;
            System.err.println(message);
            throw new Exception(message, cause);
        }
    }

    @Override
    public void gameOver(int winner) {
        leave();
        if (!isClone) {
            // A tournament plays only clones, and they keep the child for its next game.
            exported.stopChild();
        }
    }

    @Override
    public List<ParameterSpecification> getParameters() {
        return new ArrayList<>();
    }

    @Override
    public String toString() {
        return exported.name();
    }

    private void leave() {
        if (seat != null) {
            seat.leave();
        }
        seat = null;
        translator = null;
    }
}
