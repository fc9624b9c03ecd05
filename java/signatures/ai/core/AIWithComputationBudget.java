package ai.core;

public abstract class AIWithComputationBudget extends AI {
    public AIWithComputationBudget(int millis, int iterations) {}
}
