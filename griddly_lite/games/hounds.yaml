# Enemies that chase. Shows initial actions, actions that schedule themselves, and A* search.
Environment:
  Name: Hounds
  Description: Eat every berry before the hounds catch you. They are half as fast as you.
  Player:
    AvatarObject: hare
  Observers:
    Sprite2D: {TileSize: 32, BackgroundTile: art/grass.png}
  Termination:
    Win:
      - eq: [berry:count, 0]
    Lose:
      - eq: [hare:count, 0]
  Levels:
    - |
      w w w w w w w w w
      w A . . b . . . w
      w . w w . w w . w
      w . . . b . . H w
      w w w w w w w w w
    - |
      w w w w w w w w w
      w b . . . . . b w
      w . w w . w w . w
      w . . . A . . . w
      w . w w . w w . w
      w b . . . . . H w
      w w w w w w w w w
    - |
      w w w w w w w w w w w
      w H . . . w . . . b w
      w . w w . . . w w . w
      w . w b . A . . w . w
      w . w w . w . w w . w
      w b . . . . . . . H w
      w w w w w w w w w w w
    - |
      w w w w w w w w w w w
      w b . . . H . . . b w
      w . w . w w w . w . w
      w . w . . . . . w . w
      w . . . w . w . . . w
      w . w . . A . . w . w
      w b . . w . w . . b w
      w w w w w w w w w w w
    - |
      w w w w w w w w w w w w w
      w H . . . . b . . . . H w
      w . w w . w w w . w w . w
      w . b . . . . . . . b . w
      w . w w . w . w . w w . w
      w . . . . . A . . . . . w
      w . w w . w w w . w w . w
      w . . . . . b . . . . . w
      w w w w w w w w w w w w w

Objects:
  - Name: hare
    MapCharacter: A
    Z: 1
    Observers:
      Sprite2D: {Image: art/hare.png}
      Block2D: {Shape: triangle, Color: [0.34, 0.7, 0.9], Scale: 0.9}
  - Name: hound
    MapCharacter: H
    Z: 1
    InitialActions: # performed when the hound is created
      - {Action: sniff, Delay: 2}
    Observers:
      Sprite2D: {Image: art/hound.png}
      Block2D: {Shape: pentagon, Color: [0.84, 0.37, 0], Scale: 0.9}
  - Name: berry # on the layer below, so hounds run over it
    MapCharacter: b
    Observers:
      Sprite2D: {Image: art/berry.png}
      Block2D: {Shape: circle, Color: [0.8, 0.47, 0.65], Scale: 0.45}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/hedge.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    Behaviours:
      - Src: {Object: hare, Commands: [mov: _dest]}
        Dst: {Object: _empty}
      - Src: {Object: hare, Commands: [mov: _dest, reward: 1]}
        Dst: {Object: berry, Commands: [remove: true]}

  # The hound's clock. It starts with the level, so it has no direction and meets the hound itself:
  # a clock inside `run` would stop the first time that the hound was blocked.
  - Name: sniff
    InputMapping: {Internal: true} # players cannot choose it
    Behaviours:
      - Src:
          Object: hound
          Commands:
            - exec: {Action: sniff, Delay: 2}
            - exec:
                Action: run
                Search: # picks the input of `run` that starts the shortest path
                  TargetObjectName: hare
                  ImpassableObjects: wall
                  MaxDepth: 200
        Dst: {Object: hound}

  - Name: run
    InputMapping: {Internal: true}
    Behaviours:
      - Src: {Object: hound, Commands: [mov: _dest]}
        Dst: {Object: [_empty, berry]}
      # A reward goes to the owner of the object that runs the command: here, the hare's.
      - Src: {Object: hound, Commands: [mov: _dest]}
        Dst: {Object: hare, Commands: [reward: -1, remove: true]}
