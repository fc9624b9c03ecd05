# Projectiles. Shows spawn, a new object that inherits its direction, and two action types.
Environment:
  Name: Archery
  Description: Shoot every target across the water, with no more than six arrows.
  Player:
    AvatarObject: archer
  Variables:
    - {Name: quiver, InitialValue: 6}
  Observers:
    Vector:
      GlobalVariableMapping: quiver # one more channel, with this value in every cell
    Sprite2D: {TileSize: 32, BackgroundTile: art/grass.png}
  Termination:
    Win:
      - eq: [target:count, 0]
    Lose:
      - and:
          - eq: [quiver, 0]
          - eq: [arrow:count, 0]
          - gt: [target:count, 0]
  Levels:
    - |
      w w w w w w w
      w . t . t . w
      w ~ ~ ~ ~ ~ w
      w . . . . . w
      w . . A . . w
      w w w w w w w
    - |
      w w w w w w w w w
      w t ~ . . . ~ . w
      w . ~ . A . ~ t w
      w . ~ . . . ~ . w
      w ~ ~ ~ ~ ~ ~ ~ w
      w . . . . t . . w
      w w w w w w w w w
    - |
      w w w w w w w w w
      w . t . . . t . w
      w . h . t . . . w
      w ~ ~ ~ ~ ~ ~ ~ w
      w . . . . . . . w
      w . . . A . . . w
      w w w w w w w w w
    - |
      w w w w w w w w w w w
      w . . . ~ . t . . . w
      w . A . ~ . . h . t w
      w . . . ~ . . . . . w
      w . w . ~ ~ ~ ~ ~ ~ w
      w . . . . . . . w . w
      w . . . ~ . t . . . w
      w w w w w w w w w w w
    - |
      w w w w w w w w w w w
      w . t . . t . . . . w
      w ~ ~ ~ ~ h ~ ~ ~ ~ w
      w . . . . . . . ~ t w
      w ~ ~ . . . w . ~ . w
      w t ~ . . A . . ~ . w
      w w w w w w w w w w w

Objects:
  - Name: archer
    MapCharacter: A
    Z: 1
    Observers:
      Sprite2D: {Image: art/archer.png}
      Block2D: {Shape: triangle, Color: [0, 0.62, 0.45], Scale: 0.9}
  - Name: arrow
    MapCharacter: i
    Z: 1
    InitialActions:
      # With no ActionId it keeps the vectors of the action that spawned the arrow.
      - {Action: fly, Delay: 1}
    Observers:
      Sprite2D: {Image: art/arrow.png}
      Block2D: {Shape: triangle, Color: [1, 1, 1], Scale: 0.5}
  - Name: target
    MapCharacter: t
    Z: 1
    Observers:
      Sprite2D: {Image: art/target.png}
      Block2D: {Shape: circle, Color: [0.84, 0.37, 0], Scale: 0.8}
  - Name: hay # stops one arrow
    MapCharacter: h
    Z: 1
    Observers:
      Sprite2D: {Image: art/hay.png}
      Block2D: {Shape: square, Color: [0.94, 0.9, 0.26], Scale: 0.8}
  - Name: water # arrows fly over it, on the layer above
    MapCharacter: "~"
    Observers:
      Sprite2D: {Image: art/water.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.15, 0.3, 0.6], Scale: 1}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  # With two external actions, an action is [type, id]: [0, 3] walks right and [1, 2] shoots up.
  - Name: move
    Behaviours:
      - Src: {Object: archer, Commands: [mov: _dest]}
        Dst: {Object: _empty}

  - Name: shoot
    Behaviours:
      - Src:
          Object: archer
          Preconditions: [gt: [quiver, 0]]
          Commands: [decr: quiver, spawn: arrow] # at the destination, owned by the archer's player
        Dst: {Object: [_empty, water]}

  - Name: fly
    InputMapping: {Internal: true}
    Behaviours:
      - Src:
          Object: arrow
          Commands:
            - rot: _dir
            - mov: _dest
            - exec: {Action: fly, Delay: 1} # the same way again, on the next step
        Dst: {Object: [_empty, water]}

      - Src: {Object: arrow, Commands: [reward: 1, remove: true]}
        Dst: {Object: target, Commands: [remove: true]}
      - Src: {Object: arrow, Commands: [remove: true]}
        Dst: {Object: hay, Commands: [remove: true]}

      # Every other thing that it can meet needs a behaviour too, or it would hang in the air.
      - Src: {Object: arrow, Commands: [remove: true]}
        Dst: {Object: [wall, archer, arrow, _boundary]}
