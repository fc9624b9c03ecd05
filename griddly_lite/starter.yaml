# Collect every coin, and keep out of the lava.
# `gridarena check FILE` finds mistakes; docs/grid-language.md explains every key.
Environment:
  Name: Starter
  Description: Collect every coin, and keep out of the lava.
  Player:
    AvatarObject: hero # the object that the player drives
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

Objects:
  - {Name: hero, MapCharacter: A}
  - {Name: coin, MapCharacter: c}
  - {Name: lava, MapCharacter: "~"}
  - {Name: wall, MapCharacter: w}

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
