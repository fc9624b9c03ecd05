# Keys and doors. Shows object variables, preconditions and variables in the observation.
Environment:
  Name: Vault
  Description: Fetch keys, open the doors of their colour, and take the gem.
  Player:
    AvatarObject: thief
  Observers:
    Vector:
      IncludeVariables: true # or the agent could not see which keys it holds
    Sprite2D: {TileSize: 32, BackgroundTile: art/flagstones.png}
  Termination:
    Win:
      - eq: [gem:count, 0]
  Levels:
    - |
      w w w w w w w w
      w A . . w . . w
      w . . . R . . w
      w r . . w . g w
      w w w w w w w w
    - |
      w w w w w w w w w
      w r . . w . . b w
      w . A . R . . . w
      w w w w w w B w w
      w g . . . . . . w
      w w w w w w w w w
    - |
      w w w w w w w w w
      w b . R . A . r w
      w w w w . w w w w
      w r . B . R . g w
      w w w w w w w w w
    - |
      w w w w w w w w w w w
      w . r . w . b . w . w
      w . . . R . . . B g w
      w . A . w w w w w . w
      w . . . R . . r w w w
      w w w w w w w w w w w
    - |
      w w w w w w w w w w w
      w r . B . . . R . b w
      w w w w . A . w w w w
      w . . R . r . B . . w
      w . w w w w w w w . w
      w . b w . g . R r . w
      w w w w w w w w w w w

Objects:
  - Name: thief
    MapCharacter: A
    Variables:
      - Name: red_keys # InitialValue is 0 unless it is given
      - Name: blue_keys
    Observers:
      Sprite2D: {Image: art/thief.png}
      Block2D: {Shape: triangle, Color: [0, 0.62, 0.45], Scale: 0.9}
  - Name: red_key
    MapCharacter: r
    Observers:
      Sprite2D: {Image: art/red_key.png}
      Block2D: {Shape: circle, Color: [0.84, 0.37, 0], Scale: 0.45}
  - Name: blue_key
    MapCharacter: b
    Observers:
      Sprite2D: {Image: art/blue_key.png}
      Block2D: {Shape: circle, Color: [0.34, 0.7, 0.9], Scale: 0.45}
  - Name: red_door
    MapCharacter: R
    Observers:
      Sprite2D: {Image: art/red_door.png}
      Block2D: {Shape: square, Color: [0.84, 0.37, 0], Scale: 0.9}
  - Name: blue_door
    MapCharacter: B
    Observers:
      Sprite2D: {Image: art/blue_door.png}
      Block2D: {Shape: square, Color: [0.34, 0.7, 0.9], Scale: 0.9}
  - Name: gem
    MapCharacter: g
    Observers:
      Sprite2D: {Image: art/gem.png}
      Block2D: {Shape: hexagon, Color: [0.94, 0.9, 0.26], Scale: 0.7}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    Behaviours:
      - Src: {Object: thief, Commands: [mov: _dest]}
        Dst: {Object: _empty}

      # Dst commands run first, so the key has gone by the time the thief moves in.
      - Src: {Object: thief, Commands: [mov: _dest, incr: red_keys, reward: 1]}
        Dst: {Object: red_key, Commands: [remove: true]}
      - Src: {Object: thief, Commands: [mov: _dest, incr: blue_keys, reward: 1]}
        Dst: {Object: blue_key, Commands: [remove: true]}

      # A door uses its key up. Preconditions also decide the action mask: without the key,
      # walking into the door is not a valid action.
      - Src:
          Object: thief
          Preconditions: [gt: [red_keys, 0]]
          Commands: [mov: _dest, decr: red_keys, reward: 1]
        Dst: {Object: red_door, Commands: [remove: true]}
      - Src:
          Object: thief
          Preconditions: [gt: [blue_keys, 0]]
          Commands: [mov: _dest, decr: blue_keys, reward: 1]
        Dst: {Object: blue_door, Commands: [remove: true]}

      - Src: {Object: thief, Commands: [mov: _dest, reward: 5]}
        Dst: {Object: gem, Commands: [remove: true]}
