# Crafting. Shows an inventory of variables, `if`, and conditions joined by `and` and `or`.
Environment:
  Name: Workshop
  Description: Make a pick of wood and a lamp of wood and ore, then light the beacon.
  Player:
    AvatarObject: smith
  Observers:
    Vector:
      IncludeVariables: true
    Sprite2D: {TileSize: 32, BackgroundTile: art/grass.png}
  Termination:
    Win:
      - eq: [beacon:count, 0]
  Levels:
    - |
      w w w w w w w
      w T . A . T w
      w . . . . . w
      w o . b . * w
      w w w w w w w
    - |
      w w w w w w w w
      w T . . ~ . o w
      w . A . ~ . . w
      w T . b ~ . * w
      w T . . ~ . . w
      w w w w w w w w
    - |
      w w w w w w w w w
      w T . T . w . o w
      w . A . . w . . w
      w . b . . ~ . . w
      w T . T w w ~ w w
      w w w w w . * . w
      w w w w w w w w w
    - |
      w w w w w w w w w
      w o ~ . A . ~ * w
      w w w . . . w w w
      w T . . b . . T w
      w w . w w w . w w
      w T . . . . . T w
      w w w w w w w w w
    - |
      w w w w w w w w w w w
      w T . A . ~ . T ~ o w
      w . . b . ~ . . w w w
      w T . . . w . T ~ . w
      w T . w w w . . ~ * w
      w w w w w w w w w w w

Objects:
  - Name: smith
    MapCharacter: A
    Variables: [Name: wood, Name: ore, Name: pick, Name: lamp]
    Observers:
      Sprite2D:
        - Image: art/smith.png
        - Image: art/smith_with_pick.png
        - Image: art/smith_with_lamp.png
      Block2D: {Shape: triangle, Color: [0.34, 0.7, 0.9], Scale: 0.9}
  - Name: tree
    MapCharacter: T
    Observers:
      Sprite2D: {Image: art/tree.png}
      Block2D: {Shape: triangle, Color: [0, 0.62, 0.45], Scale: 1}
  - Name: rock
    MapCharacter: o
    Observers:
      Sprite2D: {Image: art/rock.png}
      Block2D: {Shape: hexagon, Color: [0.75, 0.75, 0.8], Scale: 0.8}
  - Name: bench
    MapCharacter: b
    Observers:
      Sprite2D: {Image: art/bench.png}
      Block2D: {Shape: square, Color: [0.9, 0.62, 0], Scale: 0.8}
  - Name: river
    MapCharacter: "~"
    Observers:
      Sprite2D: {Image: art/water.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.15, 0.3, 0.6], Scale: 1}
  - Name: beacon
    MapCharacter: "*"
    Observers:
      Sprite2D: {Image: art/beacon.png}
      Block2D: {Shape: pentagon, Color: [0.94, 0.9, 0.26], Scale: 0.8}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    Behaviours:
      - Src: {Object: smith, Commands: [mov: _dest]}
        Dst: {Object: _empty}

  # What `use` does depends on what is in the chosen direction.
  - Name: use
    Behaviours:
      - Src: {Object: smith, Commands: [incr: wood, reward: 1]}
        Dst: {Object: tree, Commands: [remove: true]}

      - Src:
          Object: smith
          Preconditions: [eq: [pick, 1]]
          Commands: [incr: ore, reward: 1]
        Dst: {Object: rock, Commands: [remove: true]}

      # A plank makes one cell of the river passable.
      - Src:
          Object: smith
          Preconditions: [gt: [wood, 0]]
          Commands: [decr: wood]
        Dst: {Object: river, Commands: [remove: true]}

      # The bench makes the pick first, and then the lamp.
      - Src:
          Object: smith
          Preconditions: # all of this list must hold
            - gt: [wood, 0]
            - or:
                - eq: [pick, 0]
                - and: [gt: [ore, 0], eq: [lamp, 0]]
          Commands:
            - decr: wood
            - reward: 2
            - if:
                Conditions: {eq: [pick, 0]}
                OnTrue: [set: [pick, 1], set_tile: 1] # set_tile picks from the smith's looks
                OnFalse: [decr: ore, set: [lamp, 1], set_tile: 2]
        Dst: {Object: bench}

      - Src:
          Object: smith
          Preconditions: [eq: [lamp, 1]]
          Commands: [reward: 5]
        Dst: {Object: beacon, Commands: [remove: true]}
