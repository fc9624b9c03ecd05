package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.UnitType;

/** A unit in a {@link Skirmish}. Times count from now. */
final class Fighter {
    static final int NEVER = Integer.MAX_VALUE;

    int rangeSquared;
    int damage;
    int moveTime;
    int attackTime;
    /** What its owner loses with each hit point, and on top of that when it dies. */
    int hitValue;
    int deathValue;
    /** It cannot be struck before it has been made. */
    int bornAt;
    boolean advances;

    int cell;
    int x;
    int y;
    int hp;
    /** The damage on its way to this fighter. */
    int incoming;
    /** When its action ends; NEVER once it is dead. */
    int due;
    /** Where it stands after that action. */
    int nextCell;
    int nextX;
    int nextY;
    /** The place in the skirmish of the fighter that its blow will hit, or -1. */
    int victim;

    void setType(UnitType type) {
        rangeSquared = type.canAttack() ? type.attackRange() * type.attackRange() : 0;
        damage = Roles.damage(type);
        moveTime = Math.max(1, type.moveTime());
        attackTime = Math.max(1, type.attackTime());
    }

    void copyFrom(Fighter other) {
        rangeSquared = other.rangeSquared;
        damage = other.damage;
        moveTime = other.moveTime;
        attackTime = other.attackTime;
        hitValue = other.hitValue;
        deathValue = other.deathValue;
        bornAt = other.bornAt;
        advances = other.advances;
        cell = other.cell;
        x = other.x;
        y = other.y;
        hp = other.hp;
        incoming = other.incoming;
        due = other.due;
        nextCell = other.nextCell;
        nextX = other.nextX;
        nextY = other.nextY;
        victim = other.victim;
    }

    boolean isMoving() {
        return nextCell != cell;
    }

    boolean staysUntil(int tick) {
        return nextCell == cell || due > tick;
    }
}
