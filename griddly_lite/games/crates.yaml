# Box pushing. Shows layers (Z), cascade and change_to.
Environment:
  Name: Crates
  Description: Push every crate onto a pad.
  Player:
    AvatarObject: porter
  Observers:
    Sprite2D: {TileSize: 32, BackgroundTile: art/sand.png}
  Termination:
    Win:
      - eq: [crate:count, 0] # a crate on a pad is of another type, "stowed"
  Levels:
    - |
      w w w w w w w
      w A . . . . w
      w . . c . o w
      w . c . . . w
      w . . o . . w
      w w w w w w w
    - |
      w w w w w w w
      w o . . . . w
      w . w c . . w
      w . c A . . w
      w . . w . o w
      w w w w w w w
    - |
      w w w w w w w w
      w . . w . . o w
      w . c . . c . w
      w . A w . . . w
      w . . w . w o w
      w w w w w w w w
    - |
      w w w w w w w w
      w . . . . . . w
      w . c c c . . w
      w . . w A . w w
      w w o o o . w w
      w w w w w w w w
    - |
      w w w w w w w w
      w w . . w . . w
      w . c . . c . w
      w . w o w o . w
      w . . c A o . w
      w w . . . w w w
      w w w w w w w w

Objects:
  - Name: porter # on the layer above the pads, so it can stand on one
    MapCharacter: A
    Z: 1
    Observers:
      Sprite2D: {Image: art/porter.png}
      Block2D: {Shape: triangle, Color: [0.34, 0.7, 0.9], Scale: 0.9}
  - Name: crate
    MapCharacter: c
    Z: 1
    Observers:
      Sprite2D: {Image: art/crate.png}
      Block2D: {Shape: square, Color: [0.9, 0.62, 0], Scale: 0.75}
  - Name: stowed # a crate that is on a pad
    MapCharacter: s
    Z: 1
    Observers:
      Sprite2D: {Image: art/stowed_crate.png}
      Block2D: {Shape: square, Color: [0, 0.62, 0.45], Scale: 0.75}
  - Name: pad
    MapCharacter: o
    Observers:
      Sprite2D: {Image: art/pad.png}
      Block2D: {Shape: circle, Color: [0.94, 0.9, 0.26], Scale: 0.5}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/brick_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  # Without an InputMapping the inputs are 1 left, 2 up, 3 right and 4 down. No behaviour has a
  # wall as its destination, so nothing happens when something walks into one.
  - Name: move
    Behaviours:
      - Src: {Object: porter, Commands: [mov: _dest]}
        Dst: {Object: [_empty, pad]}

      # Dst commands run first. `cascade` makes the crate perform this same move; if it is stuck,
      # the porter's own `mov` finds the cell taken and fails.
      - Src: {Object: porter, Commands: [mov: _dest]}
        Dst: {Object: [crate, stowed], Commands: [cascade: _dest]}

      - Src: {Object: crate, Commands: [mov: _dest]}
        Dst: {Object: _empty}
      - Src: {Object: stowed, Commands: [mov: _dest]}
        Dst: {Object: pad}

      # A crate has no owner, so its reward goes to the player who started the push.
      - Src: {Object: crate, Commands: [mov: _dest, reward: 1, change_to: stowed]}
        Dst: {Object: pad}
      - Src: {Object: stowed, Commands: [mov: _dest, reward: -1, change_to: crate]}
        Dst: {Object: _empty}
