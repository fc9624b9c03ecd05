package gridarena.microrts.bots;

import gridarena.microrts.rules.Setup;

/** Makes one kind of bot, once for each game that it plays in. */
public interface BotFactory {
    Bot create(Setup setup);
}
