package gridarena.microrts.env;

import gridarena.microrts.rules.Action;
import gridarena.microrts.rules.Board;
import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Field;
import gridarena.microrts.survey.Force;
import gridarena.microrts.survey.Piece;
import gridarena.microrts.survey.Posts;
import gridarena.microrts.survey.Scene;
import gridarena.microrts.survey.Terrain;
import gridarena.microrts.survey.Threats;

/** The features of the "survey" observation that all rows share. */
final class SurveyTotals {
    private static final int HEAVY = 5;
    /** By type ID. */
    private static final int[] MOST_COUNTED = {0, 3, 4, 12, 8, 8, 12};
    private static final int[] PRICES = {1, 2, 3, 5, 7, 10};

    private SurveyTotals() {}

    static void write(Survey survey, Board view, FeatureRow row) {
        Scene scene = survey.scene;
        writeGame(scene, view, row);
        writeEconomy(scene, survey.terrain, survey.posts, row);
        row.flag(survey.barracksSite.builder != null);
        row.flag(survey.baseSite.builder != null);
        writeThreats(survey.threats, row);
        writeSide(scene, scene.own, scene.funds, row);
        writeSide(scene, scene.enemy, scene.enemyFunds, row);
    }

    private static void writeGame(Scene scene, Board view, FeatureRow row) {
        row.count(scene.time / 64, 64);
        row.count(16 - scene.time / 32, 16);
        row.flag(scene.player == 1);
        row.count((scene.width + scene.height) / 4, 32);
        row.count(scene.table.get(SharedFeatures.BARRACKS).produceTime() / 16, 16);
        UnitType heavy = scene.table.get(HEAVY);
        row.count(heavy.cost(), 4);
        row.count(heavy.hp(), 8);
        row.count(heavy.moveTime(), 16);
        double own = Material.of(view, scene.player);
        double enemy = Material.of(view, 1 - scene.player);
        row.signed((int) (own - enemy), 24);
        row.signed((int) (32 * (own - enemy) / (own + enemy + 1)), 32);
    }

    private static void writeEconomy(Scene scene, Terrain terrain, Posts posts, FeatureRow row) {
        row.count(terrain.gap, 64);
        row.count(20 - terrain.gap, 16);
        row.flag(terrain.isClose());
        row.flag(terrain.isCutOff());
        row.count(terrain.haul, 16);
        row.flag(terrain.haul == Field.FAR);
        row.count(posts.reserves / 4, 32);
        row.count(posts.reserves, 8);
        row.count(scene.piles.count, 16);
        row.count(posts.room, 12);
        row.count(posts.wanted, 8);
        row.count((int) (200 * posts.income), 32);
        row.signed(scene.own.planned(scene.roles.worker) - posts.wanted, 3);
        for (int price : PRICES) {
            row.flag(scene.funds >= price);
        }
    }

    private static void writeThreats(Threats threats, FeatureRow row) {
        row.count(threats.present, 12);
        row.flag(threats.present > 0);
        row.count(threats.looming, 16);
        row.flag(threats.looming > 0);
        row.count(threats.loomingWorkers, 8);
        row.count(threats.garrison, 16);
        row.count(threats.militia, 8);
        row.flag(threats.isPressed());
        row.count(threats.present - threats.garrison, 6);
        row.signed(threats.militia + threats.garrison - threats.looming, 4);
        row.count(threats.warning, 48);
        row.signed(threats.lead, 12);
    }

    private static void writeSide(Scene scene, Force force, int funds, FeatureRow row) {
        row.count(funds, 12);
        row.count(funds / 4, 12);
        for (int id = 1; id < SharedFeatures.TYPES; id++) {
            UnitType type = scene.table.get(id);
            row.count(force.made(type), MOST_COUNTED[id]);
            row.count(force.planned(type) - force.made(type), 2);
            row.flag(force.planned(type) == 0);
        }
        row.count(force.armyCost() / 2, 40);
        int carried = 0;
        int wounds = 0;
        int siteTicks = 0;
        int nextSoldier = Field.FAR;
        for (int i = 0; i < force.mobile.count; i++) {
            Piece piece = force.mobile.pieces[i];
            carried += Math.min(piece.load, 4);
            wounds += Math.min(piece.type.hp() - piece.hp, 8);
            siteTicks = piece.is(Action.PRODUCE) ? Math.max(siteTicks, piece.ticksLeft) : siteTicks;
        }
        int damage = 0;
        for (int i = 0; i < force.buildings.count; i++) {
            Piece piece = force.buildings.pieces[i];
            damage += Math.min(piece.type.hp() - piece.hp, 10);
            nextSoldier = piece.type == scene.roles.barracks ? Math.min(nextSoldier, piece.ticksLeft) : nextSoldier;
        }
        row.count(carried, 4);
        row.count(wounds, 8);
        row.count(damage, 10);
        row.count((siteTicks + 15) / 16, 16);
        row.count(16 - nextSoldier / 8, 16);
    }
}
