package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Grid;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Force;
import gridarena.microrts.survey.Lanes;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Roles;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Sites;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/** Which building comes next, and the worker who puts it up. */
final class Construction {
    /** Close to the enemy, a first barracks needs this many workers, and one fewer for each so much spare stock. */
    private static final int CLOSE_WORKERS = 4;
    private static final int CLOSE_SPARE = 3;
    private static final int FEWEST_WORKERS = 2;
    /** A further barracks needs some spare stock, and so much left to spend for each that there is. */
    private static final int SPARE_FUNDS = 2;
    private static final int RESOURCES_PER_BARRACKS = 8;
    /** It also needs work: so much stock must be left over within so many ticks. */
    private static final int SURPLUS = 6;
    private static final int SURPLUS_TICKS = 400;
    private static final int MAX_BARRACKS = 6;
    /** It looks for a new mining site once the nearest pile is so far from a depot. */
    private static final int LONG_HAUL = 8;
    /** A new depot pays for itself in about so many ticks. */
    private static final int PAYBACK_TICKS = 600;

    /** The next building, which may be one to save up for; or null. */
    UnitType project;
    /** Null until the project can be paid for. */
    Piece builder;

    private final Scene scene;
    private final Roles roles;
    private final Style style;
    private final Terrain terrain;
    private final Lanes lanes;
    private final Economy economy;
    private final Threats threats;
    private final Walker walker;
    private final Sites sites;
    private final Field toSite;
    private int site;

    Construction(Scene scene, Style style, Terrain terrain, Economy economy, Threats threats, Walker walker) {
        this.scene = scene;
        this.style = style;
        this.terrain = terrain;
        this.economy = economy;
        this.threats = threats;
        this.walker = walker;
        roles = scene.roles;
        lanes = economy.lanes;
        sites = new Sites(scene, terrain, lanes);
        toSite = new Field(scene.grid);
    }

    void plan() {
        project = null;
        builder = null;
        if (scene.own.made(roles.worker) == 0) {
            return;
        }
        int depots = scene.own.planned(roles.depot);
        int barracks = scene.own.planned(roles.barracks);
        if (roles.depot != null && depots == 0 && scene.funds >= roles.depot.cost()) {
            choose(roles.depot, sites.forDepot(true));
        }
        if (project == null && roles.barracks != null && barracks == 0 && wantsFirstBarracks()) {
            choose(roles.barracks, sites.forBarracks());
        }
        if (project == null && depots > 0 && barracks > 0 && wantsToExpand()) {
            choose(roles.depot, sites.forDepot(false));
        }
        if (project == null && barracks > 0 && wantsMoreBarracks(barracks)) {
            choose(roles.barracks, sites.forBarracks());
        }
        if (project != null && scene.funds >= project.cost()) {
            builder = sites.builderFor(site, toSite);
        }
    }

    /** The builder's next action, or NONE if it can do nothing for the project now. */
    int work() {
        int direction = scene.grid.direction(builder.cell, site);
        if (direction < 0 || toSite.at(builder.cell) < lanes.obstruction(builder.cell)) {
            return walker.follow(toSite, builder);
        }
        boolean possible = !scene.taken[site] && scene.funds >= project.cost();
        return possible ? Action.produce(direction, project.id()) : Action.NONE;
    }

    private void choose(UnitType type, int cell) {
        project = cell == Grid.NOWHERE ? null : type;
        site = cell;
    }

    private boolean wantsFirstBarracks() {
        int cost = roles.barracks.cost();
        // Cut off from the enemy, even one shooter is better than any number of workers.
        if (scene.funds + economy.reserves < (terrain.gap == Field.FAR ? cost + 1 : 2 * cost)) {
            return false;
        }
        if (economy.room == 0 || terrain.isCutOff()) {
            return true;
        }
        if (terrain.isClose()) {
            int needed = Math.max(FEWEST_WORKERS, CLOSE_WORKERS - (scene.funds - cost) / CLOSE_SPARE);
            return scene.funds >= cost && scene.own.made(roles.worker) >= needed;
        }
        return (scene.own.planned(roles.worker) >= style.openingWorkers || scene.funds >= 2 * cost)
                && threats.present < threats.militia + threats.garrison;
    }

    /** Only if what is left after a depot outweighs all the soldiers that the enemy can buy until that has paid. */
    private boolean wantsToExpand() {
        Force own = scene.own;
        int theirBarracks = Math.max(1, scene.enemy.planned(roles.barracks));
        double spendable = theirBarracks * economy.barracksSpending() * PAYBACK_TICKS;
        return terrain.haul >= LONG_HAUL && threats.present == 0 && own.planned(roles.depot) == own.made(roles.depot)
                && threats.lead + Math.max(0, scene.funds - roles.depot.cost()) > Math.min(scene.enemyFunds, spendable);
    }

    private boolean wantsMoreBarracks(int barracks) {
        for (int i = 0; i < scene.own.buildings.count; i++) {
            Piece building = scene.own.buildings.pieces[i];
            if (building.type == roles.barracks && building.isResting()) {
                return false;
            }
        }
        int left = scene.funds - roles.barracks.cost();
        double surplus = left + SURPLUS_TICKS * (economy.income - barracks * economy.barracksSpending());
        return barracks < MAX_BARRACKS && threats.present <= threats.garrison && left >= SPARE_FUNDS
                && surplus >= SURPLUS && left + economy.reserves >= RESOURCES_PER_BARRACKS * barracks;
    }
}
