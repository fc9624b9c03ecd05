package gridarena.microrts.env;

import gridarena.microrts.bots.BotFactory;

/**
 * Who plays one game.
 *
 * @param pilot if not null, a bot that plays in the caller's slot, whose own actions are not read
 * @param teacher if not null, a bot that advises each of the caller's slots
 * @param bot the opponent, or null if that is a slot
 * @param side the side of that slot; 0 means self-play
 * @param botName tells whether the memory in a saved game is this opponent's
 */
public record Lineup(BotFactory pilot, BotFactory teacher, BotFactory bot, int side, String botName) {
    boolean hasSlotOn(int other) {
        return bot == null && side == other;
    }
}
