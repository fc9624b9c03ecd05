package rts;

public abstract class PartiallyObservableGameState extends GameState {}
