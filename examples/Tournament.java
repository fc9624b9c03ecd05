import ai.core.AI;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rts.units.UnitTypeTable;
import tournaments.LoadTournamentAIs;
import tournaments.RoundRobinTournament;

/**
 * Runs the round robin of gym-microrts 0.6.0, which writes results.tsv and its traces into a folder.
 *
 * <p>java -cp microrts.jar Tournament.java FOLDER MAP.xml TICKS ENTRANT...
 *
 * <p>An entrant is a jar, or the name of a class on the class path. The properties are table (2), fog
 * (false), timed (true) and analysis (true).
 */
public class Tournament {
    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        UnitTypeTable table = new UnitTypeTable(Integer.getInteger("table", 2));
        List<AI> entrants = new ArrayList<>();
        for (String name : List.of(arguments).subList(3, arguments.length)) {
            List<?> classes = name.endsWith(".jar")
                    ? LoadTournamentAIs.loadTournamentAIsFromJAR(name) : List.of(Class.forName(name));
            for (Object one : classes) {
                entrants.add((AI) ((Class<?>) one).getConstructor(UnitTypeTable.class).newInstance(table));
            }
        }
        boolean selfMatches = entrants.size() == 1;
        // The contest collects before each call. Without that, pauses count against the entries.
        boolean collectsGarbage = false;
        try (Writer results = Files.newBufferedWriter(folder.resolve("results.tsv"))) {
            RoundRobinTournament.runTournament(
                    entrants, -1, List.of(arguments[1]), 1, Integer.parseInt(arguments[2]), 100, -1, 1000, 1000,
                    !property("fog", false), selfMatches, property("timed", true), collectsGarbage,
                    property("analysis", true), table, folder.toString(), results, new PrintWriter(System.out),
                    folder.toString());
        }
    }

    private static boolean property(String name, boolean usual) {
        return Boolean.parseBoolean(System.getProperty(name, String.valueOf(usual)));
    }
}
