# Sliding on ice. Shows an action that calls itself without a delay, all within one step.
Environment:
  Name: Glacier
  Description: You slide until something stops you. Pass over every fish, and miss the holes.
  Player:
    AvatarObject: penguin
  Observers:
    Sprite2D: {TileSize: 32, BackgroundTile: art/ice.png}
  Termination:
    Win:
      - eq: [fish:count, 0]
    Lose:
      - eq: [penguin:count, 0]
  Levels:
    - |
      w w w w w w w
      w A . . . w w
      w . . . . . w
      w w . . . . w
      w . f . . . w
      w w w w w w w
    - |
      w w w w w w w w
      w A . . . w . w
      w . . . . . . w
      w . w . f . . w
      w . . . . o . w
      w . . w . . . w
      w w w w w w w w
    - |
      w w w w w w w w w
      w A . . w . . f w
      w . . . . . . . w
      w . o . . . w . w
      w w . . f . . . w
      w . . . . w . . w
      w w w w w w w w w
    - |
      w w w w w w w w w w
      w . . w . . . . o w
      w . f . . . . w . w
      w . . . . A . . . w
      w w . . . . . f . w
      w . . . w . . . . w
      w o . . . . . w . w
      w w w w w w w w w w
    - |
      w w w w w w w w w w w
      w A . . . w . . . f w
      w . w . . . . . . . w
      w . . . . f . . w . w
      w . . o . . . . . . w
      w . . . . . w . . . w
      w w f . . . . . . o w
      w . . . . w . . . . w
      w w w w w w w w w w w

Objects:
  - Name: penguin
    MapCharacter: A
    Observers:
      Sprite2D: {Image: art/penguin.png}
      Block2D: {Shape: triangle, Color: [1, 1, 1], Scale: 0.9}
  - Name: fish
    MapCharacter: f
    Observers:
      Sprite2D: {Image: art/fish.png}
      Block2D: {Shape: circle, Color: [0.94, 0.9, 0.26], Scale: 0.5}
  - Name: hole
    MapCharacter: o
    Observers:
      Sprite2D: {Image: art/hole.png}
      Block2D: {Shape: circle, Color: [0.15, 0.3, 0.6], Scale: 0.9}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/snowbank.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: slide
    Behaviours:
      # An `exec` with no ActionId keeps the present direction, and with no Delay it runs at once.
      # The chain ends at a wall, for which there is no behaviour.
      - Src:
          Object: penguin
          Commands:
            - mov: _dest
            - exec: {Action: slide}
        Dst: {Object: _empty}

      - Src:
          Object: penguin
          Commands:
            - mov: _dest
            - reward: 1
            - exec: {Action: slide}
        Dst: {Object: fish, Commands: [remove: true]}

      - Src: {Object: penguin, Commands: [reward: -1, remove: true]}
        Dst: {Object: hole}
