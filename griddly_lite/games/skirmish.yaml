# A small real-time strategy game. Shows unit selection, src. and dst., and work that takes time.
Environment:
  Name: Skirmish
  Description: Mine ore, train soldiers and destroy the other keep.
  # With no AvatarObject an action is [x, y, type, id], and the unit at (x, y) performs it.
  # The option actions_per_step lets a player order several units in one step.
  Player:
    Count: 2
    Colors: [[0.05, 0.45, 0.95], [0.95, 0.4, 0]] # of the outlines, and of Color: PLAYER
  Variables:
    - {Name: stock, InitialValue: 2, PerPlayer: true}
  Observers:
    Vector:
      IncludePlayerId: true
      IncludeVariables: true
      GlobalVariableMapping: stock
    Isometric: # listed before Sprite2D, so frames show this one
      TileSize: [64, 80]
      IsoTileHeight: 32
      IsoTileDepth: 8
      BackgroundTile: art/iso/grass.png
      BackgroundColor: [0.1, 0.12, 0.17]
    Sprite2D: {TileSize: 32, BackgroundTile: art/grass.png}
  Termination:
    Lose:
      - Conditions: [eq: [keep:count, 0]] # keeps are owned, so each player's are counted apart
        Reward: -10
        OpposingReward: 10
    End:
      - gte: [_steps, 1000]
  Levels:
    - |
      o .  .  .  .  .
      . K1 m1 .  .  .
      . .  .  .  .  .
      . .  .  m2 K2 .
      . .  .  .  .  o
    - |
      o o  .  . . .  .  .
      . m1 K1 . . .  .  .
      . .  .  w . .  .  .
      . .  .  . w .  .  .
      . .  .  . . K2 m2 .
      . .  .  . . .  o  o
    - |
      o .  . . w . . .  o
      . K1 . . w . . K2 .
      . m1 . . . . . m2 .
      . .  . . w . . .  .
      o .  . . w . . .  o
    - |
      o o  .  . . . . .  .  .
      o m1 K1 . . . . .  .  .
      . .  .  . w w . .  .  .
      . .  .  w . . w .  .  .
      . .  .  w . . w .  .  .
      . .  .  . w w . .  .  .
      . .  .  . . . . K2 m2 o
      . .  .  . . . . .  o  o
    - |
      o .  .  . .  w w .  . .  .  o
      . K1 m1 . .  . . .  . m2 K2 .
      . m1 .  . .  o o .  . .  m2 .
      . .  w  . .  . . .  . w  .  .
      . .  w  . s1 . . s2 . w  .  .
      o .  .  . .  w w .  . .  .  o

Objects:
  - Name: keep
    MapCharacter: K
    Variables: [{Name: health, InitialValue: 8}, {Name: busy}]
    Observers:
      Isometric: [Image: art/iso/keep.png, Image: art/iso/keep_busy.png]
      Sprite2D: [Image: art/keep.png, Image: art/keep_busy.png]
      Block2D: {Shape: square, Color: PLAYER, Scale: 0.9}
  - Name: miner
    MapCharacter: m
    Variables: [{Name: health, InitialValue: 2}]
    Observers:
      Isometric: {Image: art/iso/miner.png}
      Sprite2D: {Image: art/miner.png}
      Block2D: {Shape: circle, Color: PLAYER, Scale: 0.8}
  - Name: soldier
    MapCharacter: s
    Variables: [{Name: health, InitialValue: 4}]
    Observers:
      Isometric: {Image: art/iso/soldier.png}
      Sprite2D: {Image: art/soldier.png}
      Block2D: {Shape: pentagon, Color: PLAYER, Scale: 0.9}
  - Name: ore
    MapCharacter: o
    Variables: [{Name: left, InitialValue: 10}]
    Observers:
      Isometric: [Image: art/iso/ore.png, Image: art/iso/ore_low.png]
      Sprite2D: [Image: art/ore.png, Image: art/ore_low.png]
      Block2D: {Shape: hexagon, Color: [0.94, 0.9, 0.26], Scale: 0.8}
  - Name: wall
    MapCharacter: w
    Observers:
      Isometric: {Image: art/iso/wall.png}
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    Behaviours:
      - Src: {Object: [miner, soldier], Commands: [mov: _dest]}
        Dst: {Object: _empty}

  - Name: work
    Behaviours:
      # `stock` is the slot of the miner's owner, and `left` is the ore's own variable.
      - Src: {Object: miner, Commands: [incr: stock, reward: 1]}
        Dst:
          Object: ore
          Commands:
            - decr: left
            - eq: {Arguments: [left, 4], Commands: [set_tile: 1]} # its second look
            - eq: {Arguments: [left, 0], Commands: [remove: true]}

      - Src:
          Object: soldier
          Preconditions: [neq: [src._playerId, dst._playerId]] # only the other side's
          Commands: [reward: 1]
        Dst:
          Object: [keep, miner, soldier]
          Commands:
            - sub: [health, 2]
            - lte: {Arguments: [health, 0], Commands: [remove: true]}

      # The keep pays now. The soldier comes out five steps later, on the chosen side.
      - Src:
          Object: keep
          Preconditions: [gte: [stock, 3], eq: [busy, 0]]
          Commands:
            - sub: [stock, 3]
            - set: [busy, 1]
            - set_tile: 1
            - exec: {Action: muster, Delay: 5}
        Dst: {Object: _empty}

  - Name: muster
    InputMapping: {Internal: true}
    Behaviours:
      - Src: {Object: keep, Commands: [spawn: soldier, set: [busy, 0], set_tile: 0, reward: 1]}
        Dst: {Object: _empty}
      # If somebody stands there by now, it tries again on the next step.
      - Src: {Object: keep, Commands: [exec: {Action: muster, Delay: 1}]}
        Dst: {Object: [miner, soldier]}
