"""The viewer shows masks, and a policy's probabilities, over a µRTS game."""

import numpy as np
import pytest
from person import Person

import gridarena_agents
from gridarena._viewer.paint import pixels_of
from gym_microrts._game.position import ATTACK, WAIT
from gym_microrts._viewing.explained import ExplainedPolicy
from scenarios import drawn, make_vec


def test_the_overlay_has_what_the_mask_has():
    person = Person("basesWorkers4x4", "randomBiasedAI", "randomBiasedAI")
    envs, compared = make_vec(2, map="basesWorkers4x4", opponent="self"), set()
    person.viewer.scene._source.position = lambda: envs._batch.position(0)
    person.viewer.scene._source.legal_actions = lambda x, y: envs._batch.legal_actions(0, x, y)
    for _ in range(40):
        for _ in range(5):
            *_, info = envs.step(envs.sample_actions())
        person.does()
        for _, cell in zip(*np.nonzero(info["action_mask"][:, :, 0]), strict=True):
            row = info["action_mask"][:, cell].sum(axis=0)
            counts = [
                1,
                *row[6:18].reshape(3, 4).sum(axis=1),
                row[18:22].sum() * row[22:29].sum(),
                row[29:].sum(),
            ]
            verbs = [
                one.label.split()[0]
                for one in person.viewer.scene.report((cell % 4, cell // 4)).choices
            ]
            assert [
                verbs.count(verb)
                for verb in ("Wait", "Move", "Harvest", "Return", "Produce", "Attack")
            ] == counts
            compared.update(verbs)
    assert len(compared) >= 5


def test_the_overlay_marks_cells_until_it_is_switched_off():
    person = Person("basesWorkers8x8", "passiveAI", "passiveAI", "--paused")
    x, y = person.place((1, 2))
    plain = pixels_of(person.screen)[y, x].tolist()
    person.points_at((1, 1))
    assert pixels_of(person.screen)[y, x].tolist() != plain
    person.types("m")
    assert pixels_of(person.screen)[y, x].tolist() == plain


class Certain:
    """A policy that is sure of whatever the environment's sampler draws."""

    def __init__(self, envs, sizes):
        self.envs, self.starts, self.env_kwargs = envs, np.cumsum([0, *sizes[:-1]]), {}

    def __call__(self, observations, info):
        return self.actions

    def explain(self, observations, info):
        self.actions = self.envs.sample_actions()
        chances = np.zeros(info["action_mask"].shape)
        np.put_along_axis(chances, self.actions.reshape(*chances.shape[:2], -1) + self.starts, 1, 2)
        return chances, np.array([0.25])


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("actions", "sizes"), [("grid", [6, 4, 4, 4, 4, 7, 49]), ("units", [35])])
def test_probabilities_go_to_the_orders_that_the_engine_carries_out(actions, sizes, seat):
    layout = drawn("$W.r$\nBW.wb\n$R.w$", "stock 30", "unit 1,1 load=1", "unit 3,1 load=1")
    envs = make_vec(map=layout, actions=actions, seat=seat, strict_masks=True, max_steps=2)
    batch, kinds = envs._batch, set()
    policy = ExplainedPolicy(Certain(envs, sizes), lambda: (batch.position(0), batch.setting(0)))
    for _ in range(300):
        tick = batch.position(0).time
        chosen = policy(batch.observations, dict(batch.infos))
        envs.step(chosen)
        for unit in batch.position(0).units:
            if unit.owner == seat and unit.issued_at == tick and unit.action > WAIT:
                asked_at, orders = policy.weighed_orders(unit.id)
                assert asked_at == tick
                assert [order[2:] for order, chance in orders if chance] == [
                    (unit.action, *unit.arguments)
                ]
                kinds.add(unit.action)
    assert kinds == set(range(WAIT + 1, ATTACK + 1))


def test_a_run_plays_its_own_map_against_a_person_and_shows_its_mind(samples):
    person = Person(samples / "run-v1", "human")
    person.waits(1)
    assert person.viewer.game.caption.names == ("run-v1", "human")
    worker = next(
        u for u in person.viewer.game.position().units if (u.type, u.owner) == ("Worker", 0)
    )
    choices = person.viewer.scene.report((worker.x, worker.y)).choices
    assert sum(choice.probability for choice in choices) == pytest.approx(1, abs=1e-4)

    policy = gridarena_agents.load(samples / "run-v1")
    envs = make_vec(**{**policy.env_kwargs, "opponent": "passiveAI", "seat": 0, "max_steps": None})
    _, values = policy.explain(*envs.reset(seed=0))
    assert person.viewer.scene.facts() == [("Value to player 0", f"{values[0]:+.2f}")]
