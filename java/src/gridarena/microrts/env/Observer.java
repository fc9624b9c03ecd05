package gridarena.microrts.env;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Changes;

/** Keeps one slot's observation up to date. The buffer starts as zeros and nobody else writes it. */
interface Observer {
    void write(Board view, int player, Changes changes, Scratch scratch);
}
