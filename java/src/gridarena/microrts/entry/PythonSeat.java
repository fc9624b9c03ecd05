package gridarena.microrts.entry;

import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.UnitType;
import java.io.IOException;

/** Any other player, which runs in a child process. {@code gridarena_agents/_entry/serving.py} is the other end. */
final class PythonSeat implements Seat {
    private static final int MAKE = 0;
    private static final int START = 1;
    private static final int ANSWER = 2;
    private static final int LEAVE = 3;

    private final Child child;
    private final int number;

    PythonSeat(Child child, long seed) throws IOException {
        this.child = child;
        number = child.ask(MAKE, 0, Tape.of(out -> out.putLong(seed)))[0];
    }

    @Override
    public void start(Setup setup, int player) throws IOException {
        Tape out = new Tape();
        out.put(player).put(setup.grid().width).put(setup.grid().height).put(setup.fog());
        out.put(setup.table().conflictStrategy);
        for (int id = 0; id < setup.table().size(); id++) {
            UnitType row = setup.table().get(id);
            out.putBlock(row.name().codePoints().toArray());
            out.putBlock(new int[] {
                row.cost(), row.hp(), row.minDamage(), row.maxDamage(), row.attackRange(), row.produceTime(),
                row.moveTime(), row.attackTime(), row.harvestTime(), row.harvestAmount(), row.sightRadius()
            });
            out.putBlock(Tape.of(flags -> flags.put(row.isResource()).put(row.isStockpile()).put(row.canHarvest())
                    .put(row.canMove()).put(row.canAttack())));
            out.putBlock(row.produces());
        }
        child.ask(START, number, out.toArray());
    }

    @Override
    public int[] answer(int[] position) throws IOException {
        return child.ask(ANSWER, number, position);
    }

    @Override
    public void leave() {
        try {
            child.ask(LEAVE, number, new int[0]);
        } catch (IOException gone) {
            // So has the seat, and the next game starts another child.
        }
    }
}
