"""A µRTS bot to start from. docs/writing-bots.md lists the jobs, and what the state holds."""

from gym_microrts import GameState, ScriptedBot, play_match


class Starter(ScriptedBot):
    """Gathers, builds one Barracks, and sends each Light at the nearest enemy."""

    def act(self, state: GameState) -> None:
        # A unit keeps its job until that is done, or until it is given another.
        for unit in state.own_units:
            if unit.type == "Base" and self.count("Worker") < 2:
                self.train(unit, "Worker")
            elif unit.type == "Barracks":
                self.train(unit, "Light")  # Try "Heavy" or "Ranged".
            elif unit.type == "Worker":
                # count() includes what is being made, so only one Worker sets off to build.
                if self.count("Barracks") == 0:
                    self.build(unit, "Barracks")
                elif self.job(unit) is None:
                    self.harvest(unit)
            elif unit.type != "Base":
                self.attack(unit)


if __name__ == "__main__":
    for rival in ("randomBiasedAI", "lightRushAI", "workerRushAI"):
        print(rival, play_match(Starter(), rival, map="basesWorkers16x16", seed=0))
