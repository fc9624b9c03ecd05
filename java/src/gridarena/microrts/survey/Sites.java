package gridarena.microrts.survey;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;

/** Where a building should stand. */
public final class Sites {
    /** A barracks stands at most this far from another building, or from the workers if there is none. */
    private static final int HOME_STEPS = 4;
    /** A building may not put more steps than this between two of its sides. */
    private static final int DETOUR_STEPS = 10;
    /** The costs of a site for a barracks. */
    private static final int PER_STEP = 4;
    private static final int PER_OBSTRUCTION = 16;
    private static final int BESIDE_FIXTURE = 6;
    private static final int PER_CLOSED_SIDE = 2;
    private static final int PER_STEP_FORWARD = 10;
    private static final int UNDER_FIRE = 40;
    /** A part of the map that is cut off from the others needs a barracks of its own. */
    private static final int IN_SERVED_REGION = 40;
    /** A site gains nothing by lying more than so many steps behind the front building. */
    private static final int REAR_STEPS = 3;
    /** With more than this gap between the players, a barracks need not hide behind the base. */
    private static final int SAFE_GAP = 24;
    /** A depot serves the piles within so many steps, and is not built for those that another serves. */
    private static final int SERVED_STEPS = 5;
    private static final int NEGLECTED_STEPS = 9;
    /** A depot must serve this many times its cost. */
    private static final int DEPOT_RETURN = 3;

    private final Scene scene;
    private final Terrain terrain;
    private final Lanes lanes;
    private final Grid grid;
    private final Field fromWorkers;
    private final Field detour;

    public Sites(Scene scene, Terrain terrain, Lanes lanes) {
        this.scene = scene;
        this.terrain = terrain;
        this.lanes = lanes;
        grid = scene.grid;
        detour = new Field(grid);
        fromWorkers = new Field(grid);
    }

    /** Near a worker, sheltered, and out of the gatherers' way; or NOWHERE. */
    public int forBarracks() {
        measureWorkers();
        Group anchors = scene.own.buildings.count > 0 ? scene.own.buildings : scene.own.mobile;
        int best = Grid.NOWHERE;
        int least = Field.FAR;
        for (int i = 0; i < anchors.count; i++) {
            Piece anchor = anchors.pieces[i];
            for (int dy = -HOME_STEPS; dy <= HOME_STEPS; dy++) {
                for (int reach = HOME_STEPS - Math.abs(dy), dx = -reach; dx <= reach; dx++) {
                    int cell = offset(anchor, dx, dy);
                    int cost = isVacant(cell) ? barracksCost(cell) : Field.FAR;
                    if (cost < least && leavesWayRound(cell)) {
                        least = cost;
                        best = cell;
                    }
                }
            }
        }
        return best;
    }

    /** Two steps from rich piles that no depot serves; or NOWHERE. */
    public int forDepot(boolean isFirst) {
        int needed = (isFirst ? 1 : DEPOT_RETURN) * scene.roles.depot.cost();
        int best = Grid.NOWHERE;
        int most = -Field.FAR;
        boolean measured = false;
        for (int i = 0; i < scene.piles.count; i++) {
            Piece pile = scene.piles.pieces[i];
            if (!isNeglected(pile, isFirst) || riches(pile.cell, isFirst, false) < needed) {
                continue;
            }
            if (!measured) {
                measured = true;
                measureWorkers();
            }
            for (int dy = -2; dy <= 2; dy++) {
                for (int reach = 2 - Math.abs(dy), dx = -reach; dx <= reach; dx += Math.max(1, 2 * reach)) {
                    int cell = offset(pile, dx, dy);
                    if (isVacant(cell) && terrain.fromPiles.at(cell) == 2 && fromWorkers.at(cell) < Field.FAR) {
                        int worth = riches(cell, isFirst, true) - PER_STEP * fromWorkers.at(cell);
                        if (worth > most && leavesWayRound(cell)) {
                            most = worth;
                            best = cell;
                        }
                    }
                }
            }
        }
        return best;
    }

    /**
     * The worker who can start soonest, or null. {@code toSite} is set to lead beside the site. A builder
     * stands still for long, so it keeps off the lanes if it can.
     */
    public Piece builderFor(int site, Field toSite) {
        toSite.begin(terrain.ground);
        for (int direction = 0; direction < 4; direction++) {
            int side = scene.grid.neighbour(site, direction);
            if (terrain.isOpen(side) && !scene.isBuildingSite(side)) {
                toSite.addGoal(side, lanes.obstruction(side));
            }
        }
        Piece builder = null;
        long soonest = Long.MAX_VALUE;
        for (int i = 0; i < scene.own.mobile.count; i++) {
            Piece piece = scene.own.mobile.pieces[i];
            if (piece.type == scene.roles.worker && !piece.is(Action.PRODUCE)) {
                int steps = toSite.at(scene.nextCell(piece));
                long ticks = (long) steps * piece.type.moveTime() + piece.ticksLeft;
                if (steps < Field.FAR && ticks < soonest) {
                    soonest = ticks;
                    builder = piece;
                }
            }
        }
        return builder;
    }

    private boolean isNeglected(Piece pile, boolean isFirst) {
        int haul = terrain.fromDepots.beside(pile.cell);
        return isFirst || haul >= NEGLECTED_STEPS && haul <= terrain.fromEnemy.beside(pile.cell);
    }

    /** What a depot here would serve. With {@code byNearness}, farther piles count for less. */
    private int riches(int cell, boolean isFirst, boolean byNearness) {
        long sum = 0;
        for (int i = 0; i < scene.piles.count; i++) {
            Piece pile = scene.piles.pieces[i];
            int steps = grid.manhattan(cell, pile.cell);
            if (steps <= SERVED_STEPS && isNeglected(pile, isFirst)) {
                sum += byNearness ? 2 * pile.load / Math.max(2, steps) : pile.load;
            }
        }
        return (int) Math.min(Field.FAR, sum);
    }

    private int barracksCost(int cell) {
        if (fromWorkers.at(cell) == Field.FAR) {
            return Field.FAR;
        }
        int approach = Field.FAR;
        int cost = PER_OBSTRUCTION * lanes.obstruction(cell);
        for (int direction = 0; direction < 4; direction++) {
            int side = grid.neighbour(cell, direction);
            cost += isPassable(side) && !lanes.contains(side) ? 0 : PER_CLOSED_SIDE;
            if (isPassable(side)) {
                approach = Math.min(approach, fromWorkers.at(side) + lanes.obstruction(side));
            }
        }
        cost += PER_STEP * approach + (terrain.fromPiles.at(cell) == 1 ? BESIDE_FIXTURE : 0);
        cost += terrain.fromHome.at(cell) == 1 ? BESIDE_FIXTURE : 0;
        if (terrain.gap < SAFE_GAP) {
            cost += PER_STEP_FORWARD * Math.max(-REAR_STEPS, terrain.gap - terrain.fromEnemy.at(cell));
        }
        cost += terrain.isOverlooked(cell) ? UNDER_FIRE : 0;
        return cost + (hasBarracks(terrain.region[cell]) ? IN_SERVED_REGION : 0);
    }

    private boolean hasBarracks(int region) {
        for (int i = 0; i < scene.own.buildings.count; i++) {
            Piece building = scene.own.buildings.pieces[i];
            if (building.type == scene.roles.barracks && terrain.touches(building.cell, region)) {
                return true;
            }
        }
        return false;
    }

    private void measureWorkers() {
        fromWorkers.begin(terrain.ground);
        for (int i = 0; i < scene.own.mobile.count; i++) {
            Piece piece = scene.own.mobile.pieces[i];
            if (piece.type.canHarvest() && !piece.is(Action.PRODUCE)) {
                fromWorkers.addGoal(scene.nextCell(piece), 0);
            }
        }
    }

    private int offset(Piece from, int dx, int dy) {
        int sign = 1 - 2 * scene.player;
        return scene.cellOrNowhere(from.x + sign * dx, from.y + sign * dy);
    }

    private boolean isVacant(int cell) {
        Piece piece = scene.pieceAt[cell];
        return isPassable(cell) && (piece == null || piece.owner == scene.player && piece.type.canHarvest());
    }

    private boolean isPassable(int cell) {
        return terrain.isOpen(cell) && !scene.isBuildingSite(cell);
    }

    /** Whether the cell has two open sides or more, and they stay joined if it is blocked. */
    private boolean leavesWayRound(int cell) {
        int sides = 0;
        int joins = 0;
        for (int direction = 0; direction < 4; direction++) {
            int side = grid.neighbour(cell, direction);
            int next = direction + 1 & 3;
            if (isPassable(side)) {
                sides++;
                joins += isPassable(grid.neighbour(side, next)) && isPassable(grid.neighbour(cell, next)) ? 1 : 0;
            }
        }
        return sides >= 2 && (joins >= sides - 1 || hasDetour(cell));
    }

    private boolean hasDetour(int cell) {
        detour.begin(terrain.ground);
        detour.block(cell);
        boolean started = false;
        for (int direction = 0; direction < 4; direction++) {
            int side = grid.neighbour(cell, direction);
            if (!terrain.isOpen(side)) {
                continue;
            }
            if (!started) {
                detour.addGoal(side, 0);
            } else if (!detour.isWithin(side, DETOUR_STEPS)) {
                return false;
            }
            started = true;
        }
        return true;
    }
}
