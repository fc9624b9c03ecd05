package gridarena.microrts.bots;

import gridarena.microrts.bots.marshal.Marshal;
import gridarena.microrts.rules.Setup;

/** A built-in bot, by name. */
public record BuiltIn(String name) implements BotFactory {
    @Override
    public Bot create(Setup setup) {
        return switch (name) {
            case "passiveAI" -> new PassiveBot();
            case "randomBiasedAI" -> new RandomBot(false);
            case "randomAI" -> new RandomBot(true);
            case "workerRushAI" -> new RushBot(setup, "Worker", false);
            case "lightRushAI" -> new RushBot(setup, "Light", false);
            case "heavyRushAI" -> new RushBot(setup, "Heavy", false);
            case "rangedRushAI" -> new RushBot(setup, "Ranged", false);
            case "POWorkerRush" -> new RushBot(setup, "Worker", true);
            case "POLightRush" -> new RushBot(setup, "Light", true);
            case "POHeavyRush" -> new RushBot(setup, "Heavy", true);
            case "PORangedRush" -> new RushBot(setup, "Ranged", true);
            case "marshal" -> new Marshal(setup);
            default -> throw new IllegalArgumentException("no bot is named " + name);
        };
    }
}
