package gridarena.microrts.bots.marshal;

import gridarena.microrts.bots.Bot;
import gridarena.microrts.bots.Workbench;
import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.Orders;
import gridarena.microrts.rules.Setup;
import gridarena.microrts.rules.Tape;
import gridarena.microrts.survey.Group;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/**
 * The strongest built-in bot. Each idle unit gets a wish from its job, which {@link Tactics} may overrule.
 *
 * <p>Jobs are dealt afresh from the position, so it can also advise in a game that someone else
 * plays. All that it keeps is its random stream, its {@link Style} and, under fog, its {@link Memory}.
 */
public final class Marshal extends Bot {
    /** A building with nothing to make thinks again after so many ticks. */
    private static final int REST_TICKS = 5;

    private final Style style = new Style();
    private final Scene scene;
    private final Memory memory;
    private final Terrain terrain;
    private final Threats threats;
    private final Economy economy;
    private final Construction construction;
    private final Production production;
    private final Army army;
    private final Targets targets;
    private final Tactics tactics;
    private boolean knowsMap;

    public Marshal(Setup setup) {
        scene = new Scene(setup, setup.fog() ? Memory.capacity(setup) : 0);
        memory = new Memory(setup);
        terrain = new Terrain(scene);
        Walker walker = new Walker(scene, terrain, rng);
        threats = new Threats(scene, terrain);
        economy = new Economy(scene, terrain, threats, walker);
        construction = new Construction(scene, style, terrain, economy, threats, walker);
        production = new Production(scene, style, terrain, economy, threats);
        army = new Army(scene, style, terrain, economy, threats, memory, walker);
        targets = new Targets(scene);
        tactics = new Tactics(scene, rng);
    }

    @Override
    public void start(int seat, long gameSeed, int episode) {
        super.start(seat, gameSeed, episode);
        style.draw(rng);
        memory.clear();
        knowsMap = false;
    }

    @Override
    public void act(Board view, Orders orders, Workbench bench) {
        if (!hasIdleUnit(view)) {
            return;
        }
        look(view);
        threats.survey();
        economy.plan();
        construction.plan();
        army.beginTick();
        for (int i = 0; i < scene.own.buildings.count; i++) {
            Piece building = scene.own.buildings.pieces[i];
            if (building.isIdle()) {
                order(building, wishOfBuilding(building), orders);
            }
        }
        Group mobile = scene.own.mobile;
        // Blows at units come first, so that the others know which enemies are doomed.
        for (int i = 0; i < mobile.count; i++) {
            Piece piece = mobile.pieces[i];
            int blow = piece.isIdle() ? targets.strike(piece, scene.enemy.mobile) : Action.NONE;
            if (blow != Action.NONE) {
                order(piece, mayRunInstead(piece, blow) ? tactics.review(piece, blow) : blow, orders);
            }
        }
        for (int i = 0; i < mobile.count; i++) {
            Piece piece = mobile.pieces[i];
            if (piece.isIdle()) {
                order(piece, tactics.review(piece, wishOfUnit(piece)), orders);
            }
        }
    }

    @Override
    public void save(Board board, Tape out) {
        super.save(board, out);
        style.save(out);
        memory.save(board, out);
    }

    @Override
    public void load(Board board, Tape in) {
        super.load(board, in);
        style.load(in);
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

    /** A shooter whose shot will not kill may have to keep its distance. */
    private boolean mayRunInstead(Piece piece, int blow) {
        Piece victim = scene.pieceAt[Action.target(blow)];
        return piece.type.attackRange() > 1 && victim.hp - victim.incoming > piece.type.minDamage();
    }

    private void look(Board view) {
        if (!knowsMap) {
            knowsMap = true;
            scene.readMap(view, player);
            terrain.forget();
        }
        scene.read(view);
        if (scene.foggy) {
            memory.complete(scene, view);
        }
        terrain.update();
    }

    private int wishOfBuilding(Piece building) {
        int action = targets.strike(building, scene.enemy.mobile);
        action = action != Action.NONE ? action : targets.strike(building, scene.enemy.buildings);
        action = action != Action.NONE ? action : production.train(building, construction.project);
        return action != Action.NONE ? action : Action.waitFor(REST_TICKS);
    }

    private int wishOfUnit(Piece piece) {
        int action = targets.strike(piece, scene.enemy.buildings);
        if (action == Action.NONE && piece == construction.builder) {
            action = construction.work();
        }
        if (action == Action.NONE && piece.type.canHarvest()) {
            action = economy.work(piece);
            if (action == Action.NONE && scene.foggy && scene.piles.count == 0 && threats.present == 0) {
                action = army.search(piece);
            }
        }
        return action != Action.NONE ? action : army.march(piece);
    }

    private void order(Piece piece, int action, Orders orders) {
        orders.add(piece.unit, action);
        scene.begin(piece, action, scene.table.duration(piece.type, action));
    }
}
