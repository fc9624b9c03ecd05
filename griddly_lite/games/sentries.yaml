# Stealth. Shows triggers, facings in levels, and probabilities.
Environment:
  Name: Sentries
  Description: Reach the scroll unseen. A sentry watches the 3×3 cells ahead, and now and then turns.
  Player:
    AvatarObject: spy
  Observers:
    Vector:
      IncludeRotation: true # four channels for the way each object faces
    Sprite2D: {TileSize: 32, BackgroundTile: art/flagstones.png}
  Termination:
    Win:
      - eq: [scroll:count, 0]
    Lose:
      - eq: [spy:count, 0]
  Levels:
    - |
      w w w w w    w w w w
      w A . . .    . . . w
      w . . . .    . . . w
      w . . . S[D] . . . w
      w . . . .    . . . w
      w . . . .    . . x w
      w w w w w    w w w w
    - |
      w w w w w w    w w w w w
      w A . . . w    . . . . w
      w . . . . S[L] . . . . w
      w . . . . .    . . . . w
      w . . . . w    . . . x w
      w w w w w w    w w w w w
    - |
      w w w w    w w w w    w w w
      w A . .    . . . .    . . w
      w . . S[R] . . . .    . . w
      w . . .    . . . S[U] . . w
      w . . .    . . . .    . x w
      w w w w    w w w w    w w w
    - |
      w w w w w    w w w    w w w w
      w A . . w    . . .    . . . w
      w . . . w    . . S[D] . . . w
      w . . . .    . . .    . . . w
      w . . . S[U] . w .    . . . w
      w . . . .    . w .    . . x w
      w w w w w    w w w    w w w w
    - |
      w w w w    w w w    w w w    w w w
      w A . .    . . S[D] . . .    . . w
      w . . .    . . .    . . .    . . w
      w w w .    w w w    w w .    w w w
      w . . .    . . .    . . .    . . w
      w . . S[R] . . x    . . S[L] . . w
      w w w w    w w w    w w w    w w w

Objects:
  - Name: spy
    MapCharacter: A
    Observers:
      Sprite2D: {Image: art/spy.png}
      Block2D: {Shape: circle, Color: [0.34, 0.7, 0.9], Scale: 0.8}
  - Name: sentry # in a level, S[D] starts facing down
    MapCharacter: S
    InitialActions: [{Action: tick, Delay: 2}]
    Observers:
      Sprite2D: {Image: art/sentry.png, Scale: 7} # 7 tiles wide, to light what it watches
      Block2D: {Shape: triangle, Color: [0.84, 0.37, 0], Scale: 1}
  - Name: scroll
    MapCharacter: x
    Observers:
      Sprite2D: {Image: art/scroll.png}
      Block2D: {Shape: square, Color: [0.94, 0.9, 0.26], Scale: 0.5}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    Behaviours:
      - Src: {Object: spy, Commands: [mov: _dest]}
        Dst: {Object: _empty}
      - Src: {Object: spy, Commands: [mov: _dest, reward: 1]}
        Dst: {Object: scroll, Commands: [remove: true]}

  # A trigger fires by itself, on every step, for each destination in range. Walls do not hide one.
  - Name: spot
    Trigger:
      Type: RANGE_BOX_AREA
      Range: 1
      Offset: [0, -2] # the centre of the square is two cells ahead
      Relative: true
    Behaviours:
      - Src: {Object: sentry}
        Dst: {Object: spy, Commands: [reward: -1, remove: true]}

  # The clock is apart from `turn`, because an action that loses its draw runs no commands at all.
  - Name: tick
    InputMapping: {Internal: true}
    Behaviours:
      - Src:
          Object: sentry
          Commands:
            - exec: {Action: turn, ActionId: 1}
            - exec: {Action: tick, Delay: 2}
        Dst: {Object: sentry}

  - Name: turn
    Probability: 0.5
    InputMapping:
      Internal: true
      Relative: true
      Inputs:
        1: {Description: To the right, OrientationVector: [1, 0]}
    Behaviours:
      - Src: {Object: sentry, Commands: [rot: _dir]}
        Dst: {Object: sentry}
