package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.UnitType;

/** Sends the nearest worker to put up a building. */
final class Construction {
    /** Null if nothing is to be built. */
    Piece builder;

    private final Scene scene;
    private final Terrain terrain;
    private final Walker walker;
    private final Field toSite;
    private UnitType project;
    private int site;

    Construction(Scene scene, Terrain terrain, Walker walker) {
        this.scene = scene;
        this.terrain = terrain;
        this.walker = walker;
        toSite = new Field(scene.grid, scene.toll);
    }

    /** Picks the builder, once the building can be paid for. */
    void assign(UnitType type, int cell) {
        builder = null;
        project = type;
        site = cell;
        if (type == null || scene.funds < type.cost()) {
            return;
        }
        toSite.begin(terrain.ground);
        toSite.addGoal(site, 0);
        long soonest = Long.MAX_VALUE;
        for (int i = 0; i < scene.own.mobile.count; i++) {
            Piece piece = scene.own.mobile.pieces[i];
            int from = piece.is(Action.MOVE) ? scene.destination(piece) : piece.cell;
            if (piece.type.canProduce(type.id()) && !piece.is(Action.PRODUCE) && toSite.at(from) < Field.FAR) {
                long ticks = (long) (toSite.at(from) - scene.toll[from]) * piece.type.moveTime() + piece.ticksLeft;
                if (ticks < soonest) {
                    soonest = ticks;
                    builder = piece;
                }
            }
        }
    }

    int work() {
        if (builder.cell == site) {
            return walker.wander(builder);
        }
        int direction = scene.grid.direction(builder.cell, site);
        if (direction < 0) {
            return walker.follow(toSite, builder);
        }
        return scene.taken[site] || scene.funds < project.cost() ? Action.NONE : Action.produce(direction, project.id());
    }
}
