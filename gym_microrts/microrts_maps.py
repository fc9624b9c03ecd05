"""Gym-µRTS's list of maps. Most of them need `gridarena install microrts`."""

__all__ = ["ALL16x16_MAPS"]

_NAMES = """
    *A *E *I *noResources melee16x16Mixed12 *B *F *J *R20 melee16x16Mixed8
    *C *G *K TwoBasesBarracks16x16 *D *H *L EightBasesWorkers16x16
"""
ALL16x16_MAPS = [f"maps/16x16/{n.replace('*', 'basesWorkers16x16')}.xml" for n in _NAMES.split()]
"""The paths of the original's 16×16 maps, as `map_paths` takes them."""
