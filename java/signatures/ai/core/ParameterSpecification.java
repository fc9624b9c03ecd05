package ai.core;

public abstract class ParameterSpecification {}
