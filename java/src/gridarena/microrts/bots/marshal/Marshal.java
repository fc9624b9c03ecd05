package gridarena.microrts.bots.marshal;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.Workbench;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;

/**
 * The strongest built-in bot. Each idle unit gets a wish from its job, which {@link Tactics} may overrule.
 *
 * <p>Jobs are dealt afresh from the position, so it can also advise in a game that someone else
 * plays. All that it keeps is its random stream and, under fog, its {@link Memory}.
 */
public final class Marshal extends Bot {
    private static final int MIN_GATHERERS = 1;
    private static final int CALL_MARGIN = 0;

    private final Scene scene;
    private final Memory memory;
    private final Terrain terrain;
    private final Economy economy;
    private final Threats threats;
    private final Production production;
    private final Construction construction;
    private final Army army;
    private final Tactics tactics;
    private boolean knowsMap;

    public Marshal(Setup setup) {
        scene = new Scene(setup);
        memory = new Memory(setup);
        terrain = new Terrain(scene);
        Walker walker = new Walker(scene, rng);
        economy = new Economy(scene, terrain, walker);
        threats = new Threats(scene, terrain);
        production = new Production(scene, new Roles(setup.table()), terrain, economy, threats, rng);
        construction = new Construction(scene, terrain, walker);
        army = new Army(scene, terrain, threats, memory, walker);
        tactics = new Tactics(scene, rng);
    }

    @Override
    public void start(int seat, long gameSeed, int episode) {
        super.start(seat, gameSeed, episode);
        memory.clear();
        knowsMap = false;
    }

    @Override
    public void act(Board view, Orders orders, Workbench bench) {
        if (!hasIdleUnit(view)) {
            return;
        }
        look(view);
        plan();
        for (int i = 0; i < scene.own.buildings.count; i++) {
            Piece building = scene.own.buildings.pieces[i];
            if (building.isIdle()) {
                int action = tactics.strike(building);
                action = action != Action.NONE ? action : production.train(building);
                order(building, action != Action.NONE ? action : Action.waitFor(5), orders);
            }
        }
        Group mobile = scene.own.mobile;
        // Blows come first, so that the others know which enemies are doomed.
        for (int i = 0; i < mobile.count; i++) {
            int blow = mobile.pieces[i].isIdle() ? tactics.strike(mobile.pieces[i]) : Action.NONE;
            if (blow != Action.NONE && scene.pieceAt[Action.target(blow)].type.canMove()) {
                order(mobile.pieces[i], blow, orders);
            }
        }
        for (int i = 0; i < mobile.count; i++) {
            Piece piece = mobile.pieces[i];
            if (piece.isIdle()) {
                order(piece, tactics.review(piece, wish(piece), army.attacks && !piece.gathers), orders);
            }
        }
    }

    @Override
    public void save(Board board, Tape out) {
        super.save(board, out);
        memory.save(board, out);
    }

    @Override
    public void load(Board board, Tape in) {
        super.load(board, in);
        memory.load(board, in);
        knowsMap = false;
    }

    private boolean hasIdleUnit(Board view) {
        for (int i = 0; i < view.count; i++) {
            if (view.units.owner[view.list[i]] == player && view.units.isIdle(view.list[i])) {
                return true;
            }
        }
        return false;
    }

    private void look(Board view) {
        if (!knowsMap) {
            knowsMap = true;
            scene.readMap(view, player);
            terrain.forget();
        }
        scene.read(view);
        if (scene.foggy) {
            if (view.time == 0) {
                memory.guessEnemy(view, player);
            }
            memory.complete(scene, view);
        }
        terrain.update();
    }

    private void plan() {
        economy.survey();
        threats.survey();
        int called = threats.present == 0 ? 0 : Math.max(0, threats.present + CALL_MARGIN - threats.garrison);
        economy.assign(Math.min(economy.room, Math.max(MIN_GATHERERS, threats.militia - called)));
        production.plan();
        construction.assign(production.project, production.site);
        boolean trains = false;
        for (int i = 0; i < scene.own.buildings.count; i++) {
            trains |= scene.own.buildings.pieces[i].is(Action.PRODUCE);
        }
        army.survey(trains || economy.wanted > 0 && scene.own.mobile.count > 0);
    }

    private int wish(Piece piece) {
        int action = tactics.strike(piece);
        if (action == Action.NONE && piece == construction.builder) {
            action = construction.work();
        }
        if (action == Action.NONE && piece.gathers) {
            action = economy.work(piece);
        }
        if (action == Action.NONE && scene.foggy && piece.type.canHarvest() && scene.piles.count == 0 && threats.present == 0) {
            action = army.search(piece);
        }
        return action != Action.NONE ? action : army.march(piece);
    }

    private void order(Piece piece, int action, Orders orders) {
        orders.add(piece.unit, action);
        scene.begin(piece, action, scene.table.duration(piece.type, action));
    }
}
