package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.CellSet;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.rules.Units;
import gridarena.microrts.survey.Scene;
import java.util.Arrays;

/** Under fog: the piles and enemies last seen out of sight, and the cells that have been searched. */
final class Memory {
    /** For so many ticks an enemy that can move is taken to be where it was. */
    private static final int TRAIL_TICKS = 100;
    private static final int MAX_RECORDS = 256;
    /** The numbers of a record. */
    private static final int ID = 0;
    private static final int TYPE = 1;
    private static final int OWNER = 2;
    private static final int X = 3;
    private static final int Y = 4;
    private static final int HP = 5;
    private static final int LOAD = 6;
    private static final int SEEN_AT = 7;
    private static final int SIZE = 8;
    private static final int GUESSED = -1;

    private final Grid grid;
    private final CellSet searched;
    private final int[] records;
    private int end;

    Memory(Setup setup) {
        grid = setup.grid();
        searched = new CellSet(grid);
        records = new int[setup.fog() ? SIZE * capacity(setup) : 0];
    }

    static int capacity(Setup setup) {
        return Math.min(MAX_RECORDS, 2 * setup.maxUnits());
    }

    void clear() {
        end = 0;
        Arrays.fill(searched.words, 0);
    }

    void forgetSearch(int cell) {
        searched.words[cell >> 6] &= ~(1L << cell);
    }

    boolean hasSearched(int cell) {
        return searched.contains(cell);
    }

    /** Most maps are fair, so the enemy's buildings are first sought opposite the bot's own. */
    private void guessEnemy(Board view, int player) {
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            int cell = view.units.cell[unit];
            int image = grid.cell(view.width - 1 - grid.x(cell), view.height - 1 - grid.y(cell));
            if (view.units.owner[unit] == player && !view.units.type[unit].canMove() && view.isOpen(image)) {
                record(view, unit, GUESSED, 1 - player, image);
            }
        }
    }

    /** Adds what is remembered to a scene that holds the view, then memorises the view. */
    void complete(Scene scene, Board view) {
        if (view.time == 0) {
            guessEnemy(view, scene.player);
        }
        int kept = 0;
        for (int at = 0; at < end; at += SIZE) {
            int cell = grid.cell(records[at + X], records[at + Y]);
            UnitType type = view.table.get(records[at + TYPE]);
            boolean movedOn = type.canMove()
                    && (view.time - records[at + SEEN_AT] > TRAIL_TICKS || view.withId(records[at + ID]) != Units.NONE);
            if (!view.seen.contains(cell) && !movedOn && scene.pieceAt[cell] == null) {
                scene.add(type, records[at + OWNER], cell, records[at + HP], records[at + LOAD]);
                System.arraycopy(records, at, records, kept, SIZE);
                kept += SIZE;
            }
        }
        end = kept;
        for (int i = 0; i < view.count; i++) {
            int unit = view.list[i];
            if (view.units.owner[unit] != scene.player) {
                record(view, unit, view.units.id[unit], view.units.owner[unit], view.nextCell(unit));
            }
        }
        for (int word = 0; word < searched.words.length; word++) {
            searched.words[word] |= view.seen.words[word];
        }
    }

    void save(Board board, Tape out) {
        out.put(end);
        for (int at = 0; at < end; at++) {
            out.put(records[at]);
        }
        for (int y = 0; records.length > 0 && y < board.height; y++) {
            for (int x = 0; x < board.width; x++) {
                out.put(searched.contains(grid.cell(x, y)));
            }
        }
    }

    void load(Board board, Tape in) {
        clear();
        end = in.next(0, records.length);
        Tape.require(end % SIZE == 0);
        for (int at = 0; at < end; at++) {
            records[at] = switch (at % SIZE) {
                case TYPE -> in.next(0, board.table.size() - 1);
                case OWNER -> in.next(Units.NEUTRAL, 1);
                case X -> in.next(0, board.width - 1);
                case Y -> in.next(0, board.height - 1);
                default -> in.next();
            };
        }
        for (int y = 0; records.length > 0 && y < board.height; y++) {
            for (int x = 0; x < board.width; x++) {
                int cell = grid.cell(x, y);
                searched.words[cell >> 6] |= in.nextFlag() ? 1L << cell : 0;
            }
        }
    }

    private void record(Board view, int unit, int id, int owner, int cell) {
        if (end < records.length) {
            records[end + ID] = id;
            records[end + TYPE] = view.units.type[unit].id();
            records[end + OWNER] = owner;
            records[end + X] = grid.x(cell);
            records[end + Y] = grid.y(cell);
            records[end + HP] = view.units.hp[unit];
            records[end + LOAD] = view.units.load[unit];
            records[end + SEEN_AT] = view.time;
            end += SIZE;
        }
    }
}
