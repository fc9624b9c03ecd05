"""A light rush in Python, which finds its way round walls.

It also plays in the commands, for example: gridarena eval examples/python_bot.py:LightRush
"""

from gym_microrts import ScriptedBot, play_match


class LightRush(ScriptedBot):
    def act(self, state):
        for unit in state.own_units:
            if unit.type == "Base" and self.count("Worker") < 3:
                self.train(unit, "Worker")
            elif unit.type == "Barracks":
                self.train(unit, "Light")
            elif unit.type == "Light":
                self.attack(unit)
            elif unit.type == "Worker":
                enemy = self.nearest(unit, state.enemy_units)
                if enemy and abs(enemy.x - unit.x) + abs(enemy.y - unit.y) <= 2:
                    self.attack(unit, enemy)
                elif self.count("Barracks") == 0:
                    self.build(unit, "Barracks")
                elif self.job(unit) != "build":
                    self.harvest(unit)


if __name__ == "__main__":
    for rival in ("workerRushAI", "lightRushAI"):
        print(rival, play_match(LightRush(), rival, map="twoGates12x12", seed=0))
