"""Maps of the original's on which neither marshal nor the champion was tuned."""

HELD_OUT = (
    *("basesWorkers8x8H", "basesWorkers8x8K", "basesWorkers8x8Obstacle", "TwoBasesWorkers8x8"),
    *("basesWorkers12x12H", "basesWorkers12x12K", "TwoBasesWorkers12x12", "itsNotSafe"),
    *("basesWorkers16x16H", "basesWorkers16x16K", "basesWorkers24x24H", "chambers32x32"),
)
