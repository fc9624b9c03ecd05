"""A small game for the viewer's tests, with a locked door."""

DOOR = """\
Environment: {Player: {AvatarObject: hero}, Levels: [h . d]}
Objects:
  - {Name: hero, MapCharacter: h, Variables: [{Name: keys}]}
  - {Name: door, MapCharacter: d, Observers: {Sprite2D: {Image: door.png}}}
Actions:
  - Name: move
    Behaviours:
      - {Src: {Object: hero, Commands: [mov: _dest]}, Dst: {Object: _empty}}
      - Src:
          Object: hero
          Preconditions: [gt: [src.keys, 0]]
        Dst: {Object: door}
"""
