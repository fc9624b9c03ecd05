# Collect every coin, and keep out of the lava.
# `gridarena check FILE` finds mistakes; docs/grid-language.md explains every key.
Environment:
  Name: Starter
  Description: Collect every coin, and keep out of the lava.
  Player:
    AvatarObject: hero # the object that the player drives
  Observers:
    Sprite2D: {BackgroundTile: art/flagstones.png}
  Termination:
    Win:
      - eq: [coin:count, 0]
    Lose:
      - eq: [hero:count, 0]
  Levels: # one character for each cell; a dot is empty
    - |
      w w w w w w w
      w A . . . c w
      w . w ~ w . w
      w c . . . . w
      w w w w w w w

# An image is looked for beside this file, and then among ours: docs/grid-language.md lists them.
Objects:
  - Name: hero
    MapCharacter: A
    Observers:
      Sprite2D: {Image: art/hero.png}
      Block2D: {Shape: triangle, Color: [0.34, 0.7, 0.9], Scale: 0.8} # plain shapes, to train on
  - Name: coin
    MapCharacter: c
    Observers:
      Sprite2D: {Image: art/coin.png}
      Block2D: {Shape: circle, Color: [0.94, 0.9, 0.26], Scale: 0.5}
  - Name: lava
    MapCharacter: "~"
    Observers:
      Sprite2D: {Image: art/lava.png, TilingMode: WALL_16} # joins up with its neighbours
      Block2D: {Shape: square, Color: [0.84, 0.37, 0]}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5]}

Actions:
  # Its inputs are 1 left, 2 up, 3 right and 4 down; 0 does nothing. A behaviour says what happens
  # when a source (Src) meets a destination (Dst). None mentions walls, so they block the way.
  - Name: move
    Behaviours:
      - Src:
          Object: hero
          Commands:
            - mov: _dest
        Dst:
          Object: _empty

      # The destination's commands run first, so the coin is gone when the hero moves in.
      - Src:
          Object: hero
          Commands:
            - mov: _dest
            - reward: 1
        Dst:
          Object: coin
          Commands:
            - remove: true

      - Src:
          Object: hero
          Commands:
            - reward: -1
            - remove: true
        Dst:
          Object: lava
