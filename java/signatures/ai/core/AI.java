package ai.core;

import java.util.List;
import rts.GameState;
import rts.PlayerAction;

public abstract class AI {
    public abstract void reset();
    public abstract PlayerAction getAction(int player, GameState state) throws Exception;
    @Override public abstract AI clone();
    public abstract List<ParameterSpecification> getParameters();
    public native void preGameAnalysis(GameState state, long millis) throws Exception;
    public native void gameOver(int winner) throws Exception;
}
