package gridarena.microrts.rules;

/** One row of a unit table. Times are in ticks; {@code produces} holds type IDs. */
public record UnitType(
        int id, String name, int cost, int hp, int minDamage, int maxDamage, int attackRange,
        int produceTime, int moveTime, int attackTime, int harvestTime, int harvestAmount,
        int sightRadius, boolean isResource, boolean isStockpile, boolean canHarvest,
        boolean canMove, boolean canAttack, int[] produces) {

    public boolean isSoldier() {
        return canAttack && !canHarvest;
    }

    public boolean canProduce(int typeId) {
        for (int product : produces) {
            if (product == typeId) {
                return true;
            }
        }
        return false;
    }
}
