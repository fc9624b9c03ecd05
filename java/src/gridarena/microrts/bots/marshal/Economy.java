package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;

/** How many workers gather, which ones, and where. */
final class Economy {
    /** A pile is worked if it lies at most this much farther from a depot than the nearest does. */
    private static final int PILE_SPREAD = 4;
    /** A pile that is nearer to the enemy counts as this much farther. */
    private static final int HOSTILE_STEPS = 6;
    private static final int GATHERERS_PER_DEPOT = 4;
    /** A longer haul keeps one more gatherer busy for every so many steps. */
    private static final int STEPS_PER_GATHERER = 3;
    private static final int MAX_GATHERERS = 12;
    /** A new gatherer must have this much left to gather. */
    private static final int RESOURCES_PER_GATHERER = 8;
    private static final int LOADED_BONUS = 4;

    /** How many gatherers the piles have room for, and how many are worth training. */
    int room;
    int wanted;
    /** What is left in the piles that are the bot's to take. */
    int reserves;

    private final Scene scene;
    private final Terrain terrain;
    private final Walker walker;
    private final Field toPiles;
    private final Field toDepots;
    private final Group worked;
    private final int[] handicaps;
    private boolean knowsPiles;
    private boolean knowsDepots;

    Economy(Scene scene, Terrain terrain, Walker walker) {
        this.scene = scene;
        this.terrain = terrain;
        this.walker = walker;
        toPiles = new Field(scene.grid, scene.toll);
        toDepots = new Field(scene.grid, scene.toll);
        worked = new Group(scene.piles.pieces.length);
        handicaps = new int[scene.piles.pieces.length];
    }

    void survey() {
        knowsPiles = knowsDepots = false;
        int nearest = Field.FAR;
        long left = 0;
        for (int i = 0; i < scene.piles.count; i++) {
            Piece pile = scene.piles.pieces[i];
            int haul = terrain.fromDepots.beside(pile.cell);
            boolean hostile = terrain.fromEnemy.beside(pile.cell) < haul;
            handicaps[i] = haul + (hostile ? HOSTILE_STEPS : 0);
            nearest = Math.min(nearest, handicaps[i]);
            left += haul < Field.FAR && !hostile ? pile.load : 0;
        }
        reserves = (int) Math.min(Field.FAR, left);
        worked.count = 0;
        int spots = 0;
        for (int i = 0; i < scene.piles.count; i++) {
            if (handicaps[i] < Field.FAR && handicaps[i] <= nearest + PILE_SPREAD) {
                handicaps[worked.count] = handicaps[i] - nearest;
                worked.add(scene.piles.pieces[i]);
                spots += terrain.openSides(scene.piles.pieces[i].cell);
            }
        }
        int depots = 0;
        for (int i = 0; i < scene.own.buildings.count; i++) {
            depots += scene.own.buildings.pieces[i].type.isStockpile() ? 1 : 0;
        }
        int busy = Math.min(spots, GATHERERS_PER_DEPOT * depots) + (terrain.haul - 1) / STEPS_PER_GATHERER;
        room = spots == 0 ? 0 : Math.min(MAX_GATHERERS, busy);
        wanted = Math.min(room, (reserves + RESOURCES_PER_GATHERER - 1) / RESOURCES_PER_GATHERER);
    }

    /** Marks up to so many workers as gatherers: those with the shortest round trips. */
    void assign(int count) {
        Group mobile = scene.own.mobile;
        for (; count > 0; count--) {
            Piece best = null;
            int least = Field.FAR - LOADED_BONUS;
            for (int i = 0; i < mobile.count; i++) {
                Piece piece = mobile.pieces[i];
                if (piece.type.canHarvest() && !piece.gathers && !piece.is(Action.PRODUCE)) {
                    int trip = terrain.fromDepots.at(piece.cell) + terrain.fromPiles.at(piece.cell)
                            - (piece.load > 0 || piece.is(Action.HARVEST) ? LOADED_BONUS : 0);
                    if (trip < least) {
                        least = trip;
                        best = piece;
                    }
                }
            }
            if (best == null) {
                return;
            }
            best.gathers = true;
        }
    }

    /** The next action of a gatherer, or NONE if it has no route. */
    int work(Piece worker) {
        boolean loaded = worker.load > 0;
        for (int rank = 0; rank < 4; rank++) {
            int direction = scene.direction(rank);
            Piece other = scene.pieceAt[scene.grid.neighbour(worker.cell, direction)];
            if (other != null && (loaded ? other.type.isStockpile() && other.owner == worker.owner : other.type.isResource())) {
                return Action.toward(loaded ? Action.RETURN : Action.HARVEST, direction);
            }
        }
        return walker.follow(loaded ? toDepots() : toPiles(), worker);
    }

    private Field toPiles() {
        if (!knowsPiles) {
            knowsPiles = true;
            toPiles.begin(terrain.ground);
            for (int i = 0; i < worked.count; i++) {
                toPiles.addGoal(worked.pieces[i].cell, handicaps[i]);
            }
        }
        return toPiles;
    }

    private Field toDepots() {
        if (!knowsDepots) {
            knowsDepots = true;
            toDepots.begin(terrain.ground);
            for (int i = 0; i < scene.own.buildings.count; i++) {
                if (scene.own.buildings.pieces[i].type.isStockpile()) {
                    toDepots.addGoal(scene.own.buildings.pieces[i].cell, 0);
                }
            }
        }
        return toDepots;
    }
}
