package rts.units;

import java.util.ArrayList;

public abstract class UnitType {
    public String name;
    public int ID, cost, hp, minDamage, maxDamage, attackRange, harvestAmount, sightRadius;
    public int produceTime, moveTime, attackTime, harvestTime;
    public boolean isResource, isStockpile, canHarvest, canMove, canAttack;
    public ArrayList<UnitType> produces;
}
