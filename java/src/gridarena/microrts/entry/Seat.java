package gridarena.microrts.entry;

import gridarena.microrts.rules.GameCodec;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import java.io.IOException;

/** The exported player in one game. Whatever is slow happens when it is made, since only ticks are timed. */
interface Seat {
    void start(Setup setup, int player) throws IOException;

    /** Takes each tick's position as {@link GameCodec#save} writes it, and answers as {@link Orders#save} does. */
    int[] answer(int[] position) throws IOException;

    default void leave() {}
}
