package gridarena.microrts.bots.marshal;

import gridarena.microrts.rules.UnitType;
import gridarena.microrts.survey.Roles;

/** A unit in a {@link Skirmish}. Times count from now. */
final class Fighter {
    static final int NEVER = Integer.MAX_VALUE;
    static final int NOBODY = -1;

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
    /** Whether it runs from a charger that it cannot stop. */
    boolean flees;
    boolean isBuilding;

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
    /** The place in the skirmish of the fighter that its blow will hit, or NOBODY. */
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
        flees = other.flees;
        isBuilding = other.isBuilding;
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

    /** Starts a blow that ends when this fighter is due. It hits if the target has not left by then. */
    void aim(Fighter[] all, int target) {
        if (target != NOBODY && all[target].staysUntil(due)) {
            victim = target;
            all[target].incoming += damage;
        }
    }

    void arrive() {
        cell = nextCell;
        x = nextX;
        y = nextY;
    }

    int distanceSquared(Fighter other) {
        return (other.x - x) * (other.x - x) + (other.y - y) * (other.y - y);
    }

    /** Whether the other will be in range of this cell when its action ends. */
    boolean willReach(Fighter other) {
        return (other.nextX - x) * (other.nextX - x) + (other.nextY - y) * (other.nextY - y) <= rangeSquared;
    }

    boolean isMoving() {
        return nextCell != cell;
    }

    boolean staysUntil(int tick) {
        return nextCell == cell || due > tick;
    }
}
