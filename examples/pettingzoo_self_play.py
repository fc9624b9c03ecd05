"""Two random agents through PettingZoo's parallel API."""

import gridarena

env = gridarena.parallel_env("MicroRTS-v0", map="basesWorkers4x4", render_mode="ansi")
observations, infos = env.reset(seed=0)
while env.agents:
    actions = {
        agent: env.action_space(agent).sample(infos[agent]["action_mask"]) for agent in env.agents
    }
    observations, rewards, terminations, truncations, infos = env.step(actions)
print(env.render())
print("results", {agent: int(info["result"]) for agent, info in infos.items()})
