# A maze seen through a small window that turns with the walker. Shows relative inputs and rot.
Environment:
  Name: Maze
  Description: Find the exit, seeing only what lies ahead.
  Player:
    AvatarObject: walker
    Observer:
      TrackAvatar: true
      RotateWithAvatar: true # ahead is always up
      Width: 5
      Height: 5
      OffsetY: 2 # which puts the walker in the bottom row
  Observers:
    Sprite2D:
      TileSize: 32
      BackgroundTile: art/sand.png
      Shader: {ObserverAvatarMode: DARKEN} # the global view dims what the walker cannot see
  Termination:
    Win:
      - eq: [exit:count, 0]
  Levels:
    - |
      w w w w w w w
      w A . . . . w
      w w w w w . w
      w . . . w . w
      w x w . . . w
      w w w w w w w
    - |
      w w w w w w w w w
      w A . . w . . . w
      w . w . w . w . w
      w . w . . . w . w
      w . w w w w w . w
      w . . . w x . . w
      w w w w w w w w w
    - |
      w w w w w w w w w w w
      w . . . w . . . . . w
      w . w . w . w w w . w
      w . w . . . w x . . w
      w . w w w w w w w w w
      w . . . . A . . . . w
      w w w w w w w w w w w
    - |
      w w w w w w w w w w w
      w A . . w . . . . . w
      w w w . w . w . w w w
      w . . . w . w . . . w
      w . w w w . w w w . w
      w . . . . . w . . . w
      w . w w w w w . w . w
      w . . . w x . . w . w
      w w w w w w w w w w w
    - |
      w w w w w w w w w w w w w
      w . . . . . w . . . . . w
      w . w w w . w . w w w . w
      w . w . . . w . . . w . w
      w . w . w w w w w . w . w
      w . w . . A . . . . w . w
      w . w w w w w w w w w . w
      w . . . w . . . w . . . w
      w w w . w . w . w . w w w
      w . . . . . w . w x . . w
      w w w w w w w w w w w w w

Objects:
  - Name: walker
    MapCharacter: A
    Observers:
      Sprite2D: {Image: art/mouse.png}
      Block2D: {Shape: triangle, Color: [0.34, 0.7, 0.9], Scale: 0.9}
  - Name: exit
    MapCharacter: x
    Observers:
      Sprite2D: {Image: art/flag.png}
      Block2D: {Shape: circle, Color: [0, 0.62, 0.45], Scale: 0.8}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/hedge.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    InputMapping:
      Relative: true # vectors are written for a walker that faces up, and turn with it
      Inputs:
        1: {Description: Turn left, OrientationVector: [-1, 0]}
        2: {Description: Forward, VectorToDest: [0, -1], OrientationVector: [0, -1]}
        3: {Description: Turn right, OrientationVector: [1, 0]}
    Behaviours:
      # The turns have no VectorToDest, so their destination is the walker itself.
      - Src: {Object: walker, Commands: [rot: _dir]}
        Dst: {Object: walker}

      - Src: {Object: walker, Commands: [mov: _dest]}
        Dst: {Object: _empty}

      - Src: {Object: walker, Commands: [mov: _dest, reward: 1]}
        Dst: {Object: exit, Commands: [remove: true]}
