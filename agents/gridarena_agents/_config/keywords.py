"""The settings as keywords of `train`, for editors. `make reference` writes this file."""

from typing import Any, Literal, TypedDict

from gridarena_agents._config.hints import Level, Map, OneOrMany, Part, PathLike, PlayerLike


class TrainOptions(TypedDict, total=False):
    clip: float
    clip_value: bool
    cloning_rate: float
    cloning_share: float
    curiosity: float
    device: str
    discount: float
    discount_per: Literal["tick", "step"]
    entropy_weight: float
    env_options: dict[str, Any]
    epochs: int
    eval_games: int
    eval_level: OneOrMany[Level]
    eval_without_masks: bool
    exploration: Literal["search", "counts", "none"]
    final_entropy_fraction: float
    final_fraction: float
    final_material_weight: float | None
    final_reward_weight: OneOrMany[float]
    gae_lambda: float
    game: PathLike
    guide_adaptation: float
    guide_end: float
    guide_reward_weight: OneOrMany[float]
    guide_shift: float
    half_precision: bool
    invalid_penalty: float
    keep_steps: int | None
    learning_rate: float
    level: OneOrMany[Level]
    level_replay: bool
    map: OneOrMany[Map]
    masks: Part
    material_weight: float
    max_grad_norm: float
    max_level_size: OneOrMany[int]
    max_steps: int | Literal["auto", "competition"] | None
    method: Part
    minibatch_steps: int
    minutes: float | None
    mix: dict[str, Any]
    network: Part
    normalize_advantages: bool
    num_envs: int
    observation: Literal["units", "survey", "planes", "planes27", "rich", "table"]
    observer: str
    opponent: OneOrMany[PlayerLike]
    optimizer: Literal["adam", "rmsprop"]
    options: dict[str, Any]
    overlap: bool
    partial_obs: bool
    per_seat: bool
    pool_size: int
    pool_steps: int
    positive_learning: bool
    ratio_per: Literal["unit", "step"]
    recent_episodes: int
    redeal_steps: int | None
    reward_weight: OneOrMany[float]
    rollout_steps: int
    save_seconds: float
    seat: int | Literal["random"]
    seed: int | None
    skip_ticks: bool
    start_from: PathLike | None
    steps: int | None
    strict_masks: bool
    task: str
    teacher: PlayerLike | None
    teacher_weight: float
    threads: int | None
    tile_size: int
    unit_types: int | PathLike
    value_weight: float
    variable: OneOrMany[str]
    video_seconds: float | None
    wait_ticks: int
    warmup_map: OneOrMany[Map]
    warmup_opponent: OneOrMany[PlayerLike]
    warmup_steps: int
    warmup_without: OneOrMany[str]
    width: int
    window: int | None
    wrappers: OneOrMany[Part]
