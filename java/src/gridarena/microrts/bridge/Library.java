package gridarena.microrts.bridge;

import gridarena.microrts.rules.UnitTable;
import gridarena.microrts.rules.UnitType;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.net.URLClassLoader;
import java.util.List;

/** One copy of the original's classes, and handles on them. Every reference is typed as Object. */
public final class Library {
    public final URLClassLoader loader;

    final MethodHandle newBoard;
    final MethodHandle setTerrain;
    final MethodHandle cloneBoard;
    final MethodHandle addPlayer;
    final MethodHandle addUnit;
    /** The engine of gym-microrts 0.6.0 caches the units' cells. These are null for later ones. */
    final MethodHandle resetCache;
    final MethodHandle computeCache;
    final MethodHandle newPlayer;
    final MethodHandle setStock;
    final MethodHandle newUnit;
    final MethodHandle setX;
    final MethodHandle setY;
    final MethodHandle setLoad;
    final MethodHandle setHp;
    final MethodHandle getX;
    final MethodHandle getY;
    final MethodHandle newState;
    final MethodHandle newFoggedState;
    final MethodHandle removeUnit;
    final MethodHandle setTime;
    final MethodHandle getAssignments;
    final MethodHandle newAssignment;
    final MethodHandle newDirected;
    final MethodHandle newProduce;
    final MethodHandle newAttack;
    final MethodHandle getAction;
    final MethodHandle gameOver;
    final MethodHandle getOrders;
    final MethodHandle unitOfOrder;
    final MethodHandle actionOfOrder;
    final MethodHandle getKind;
    final MethodHandle getDirection;
    final MethodHandle getProduct;
    final MethodHandle getTargetX;
    final MethodHandle getTargetY;
    final MethodHandle getTypeId;

    private final Class<?> tableClass;
    private final Class<?> stateClass;
    private final Class<?> botClass;

    public Library(String[] classPath) throws IOException, ReflectiveOperationException {
        Silencer.install();
        loader = new BotLoader(classPath);
        Class<?> board = loader.loadClass("rts.PhysicalGameState");
        Class<?> player = loader.loadClass("rts.Player");
        Class<?> unit = loader.loadClass("rts.units.Unit");
        Class<?> type = loader.loadClass("rts.units.UnitType");
        Class<?> action = loader.loadClass("rts.UnitAction");
        Class<?> pair = loader.loadClass("util.Pair");
        tableClass = loader.loadClass("rts.units.UnitTypeTable");
        stateClass = loader.loadClass("rts.GameState");
        botClass = loader.loadClass("ai.core.AI");

        newBoard = constructor(board, int.class, int.class);
        setTerrain = method(board, "setTerrain", int[].class);
        cloneBoard = method(board, "clone");
        addPlayer = method(board, "addPlayer", player);
        addUnit = method(board, "addUnit", unit);
        resetCache = optionalMethod(board, "resetUnitPositions");
        computeCache = optionalMethod(board, "computeUnitPositions");
        newPlayer = constructor(player, int.class, int.class);
        setStock = method(player, "setResources", int.class);
        newUnit = constructor(unit, long.class, int.class, type, int.class, int.class, int.class);
        setX = method(unit, "setX", int.class);
        setY = method(unit, "setY", int.class);
        setLoad = method(unit, "setResources", int.class);
        setHp = method(unit, "setHitPoints", int.class);
        getX = method(unit, "getX");
        getY = method(unit, "getY");
        newState = constructor(stateClass, board, tableClass);
        newFoggedState = constructor(loader.loadClass("rts.PartiallyObservableGameState"), stateClass, int.class);
        removeUnit = method(stateClass, "removeUnit", unit);
        Field time = stateClass.getDeclaredField("time");
        time.setAccessible(true);
        setTime = erased(MethodHandles.lookup().unreflectSetter(time));
        getAssignments = method(stateClass, "getUnitActions");
        newAssignment = constructor(loader.loadClass("rts.UnitActionAssignment"), unit, action, int.class);
        newDirected = constructor(action, int.class, int.class);
        newProduce = constructor(action, int.class, int.class, type);
        newAttack = constructor(action, int.class, int.class, int.class);
        getAction = method(botClass, "getAction", int.class, stateClass);
        gameOver = method(botClass, "gameOver", int.class);
        getOrders = method(loader.loadClass("rts.PlayerAction"), "getActions");
        unitOfOrder = getter(pair, "m_a");
        actionOfOrder = getter(pair, "m_b");
        getKind = method(action, "getType");
        getDirection = method(action, "getDirection");
        getProduct = method(action, "getUnitType");
        getTargetX = method(action, "getLocationX");
        getTargetY = method(action, "getLocationY");
        getTypeId = getter(type, "ID");
        // Bots' look-ahead numbers its units from here, far above any real one.
        unit.getField("next_ID").setLong(null, 1L << 40);
    }

    /** The original's first table with our table's numbers. Python has checked that the rest agrees. */
    Object newTable(UnitTable ours) throws ReflectiveOperationException {
        Object table = tableClass.getConstructor(int.class, int.class).newInstance(1, ours.conflictStrategy);
        String[] names = {
            "cost", "hp", "minDamage", "maxDamage", "attackRange", "produceTime", "moveTime", "attackTime",
            "harvestTime", "harvestAmount", "sightRadius"
        };
        for (int id = 0; id < ours.size(); id++) {
            UnitType row = ours.get(id);
            int[] values = {
                row.cost(), row.hp(), row.minDamage(), row.maxDamage(), row.attackRange(), row.produceTime(),
                row.moveTime(), row.attackTime(), row.harvestTime(), row.harvestAmount(), row.sightRadius()
            };
            Object type = typesOf(table).get(id);
            for (int i = 0; i < names.length; i++) {
                type.getClass().getField(names[i]).setInt(type, values[i]);
            }
        }
        return table;
    }

    void replaceUnitList(Object board, List<Object> empty) throws ReflectiveOperationException {
        Field units = board.getClass().getDeclaredField("units");
        units.setAccessible(true);
        units.set(board, empty);
    }

    List<?> typesOf(Object table) throws ReflectiveOperationException {
        return (List<?>) tableClass.getMethod("getUnitTypes").invoke(table);
    }

    Object newBot(String className, Object table) throws ReflectiveOperationException {
        Class<?> bot = loader.loadClass(className);
        if (!botClass.isAssignableFrom(bot)) {
            throw new ClassCastException(className + " does not extend ai.core.AI");
        }
        try {
            return bot.getConstructor(tableClass).newInstance(table);
        } catch (NoSuchMethodException absent) {
            return bot.getConstructor().newInstance();
        }
    }

    /** Tells whether the bot takes a budget. */
    boolean setTimeBudget(Object bot, int millis) throws ReflectiveOperationException {
        Class<?> budgeted = loader.loadClass("ai.core.AIWithComputationBudget");
        if (budgeted.isInstance(bot)) {
            budgeted.getMethod("setTimeBudget", int.class).invoke(bot, millis);
        }
        return budgeted.isInstance(bot);
    }

    void analyse(Object bot, Object state, long millis, String folder) throws ReflectiveOperationException {
        Object copy = stateClass.getMethod("clone").invoke(state);
        if (folder.isEmpty()) {
            botClass.getMethod("preGameAnalysis", stateClass, long.class).invoke(bot, copy, millis);
        } else {
            botClass.getMethod("preGameAnalysis", stateClass, long.class, String.class).invoke(bot, copy, millis, folder);
        }
    }

    private static MethodHandle constructor(Class<?> owner, Class<?>... parameters)
            throws ReflectiveOperationException {
        return erased(MethodHandles.lookup().unreflectConstructor(owner.getConstructor(parameters)));
    }

    private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        return erased(MethodHandles.lookup().unreflect(owner.getMethod(name, parameters)));
    }

    private static MethodHandle optionalMethod(Class<?> owner, String name) throws ReflectiveOperationException {
        try {
            MethodHandle handle = method(owner, name);
            return handle.asType(handle.type().changeReturnType(void.class));
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }

    private static MethodHandle getter(Class<?> owner, String name) throws ReflectiveOperationException {
        return erased(MethodHandles.lookup().unreflectGetter(owner.getField(name)));
    }

    private static MethodHandle erased(MethodHandle handle) {
        return handle.asType(handle.type().erase());
    }
}
