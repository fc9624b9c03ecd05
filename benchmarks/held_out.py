"""A dozen maps of the original's that the champion never trained on, beside the hidden ones."""

HELD_OUT = (
    *("basesWorkers8x8H", "basesWorkers8x8K", "basesWorkers8x8Obstacle", "TwoBasesWorkers8x8"),
    *("basesWorkers12x12H", "basesWorkers12x12K", "TwoBasesWorkers12x12", "ThreeBasesWorkers8x8"),
    *("basesWorkers16x16H", "basesWorkers16x16K", "basesWorkers24x24H", "complexBasesWorkers12x12"),
)
