# A competitive game. Shows per-player globals, rewards for both sides, a time limit, and looks.
Environment:
  Name: Coin Rush
  Description: The first of two players to take three coins wins. You can shove your rival.
  Player:
    Count: 2
    AvatarObject: runner
  Variables:
    - {Name: coins, PerPlayer: true} # in a command, this is the slot of the object's owner
  Observers:
    Vector:
      IncludePlayerId: true
      GlobalVariableMapping: coins # each player sees its own
    Sprite2D: {TileSize: 32, BackgroundTile: art/deck.png}
    Isometric:
      TileSize: [64, 80]
      IsoTileHeight: 32
      IsoTileDepth: 8
      BackgroundTile: art/iso/sand.png
      BackgroundColor: [0.1, 0.12, 0.17]
  Termination:
    Win:
      # This is tested for each player. Those it is false for lose, and get the OpposingReward.
      - Conditions: [gte: [coins, 3]]
        Reward: 5
        OpposingReward: -5
    End: # a draw
      - gte: [_steps, 200]
  Levels:
    - |
      w w w  w w w w  w w
      w c .  . c . .  c w
      w . A1 . . . A2 . w
      w . .  c . c .  . w
      w w w  w w w w  w w
    - |
      w w  w w w w w w  w
      w A1 . w . w . A2 w
      w .  . c . c . .  w
      w .  w . c . w .  w
      w c  . . . . . c  w
      w w  w w w w w w  w
    - |
      w w w  w w w w w w  w w
      w c .  w . c . w .  c w
      w . .  w . . . w .  . w
      w . A1 . . . . . A2 . w
      w . .  w . w . w .  . w
      w . .  . c w c . .  . w
      w w w  w w w w w w  w w
    - |
      w w  w w w w w w w w  w
      w A1 . . . w . . . c  w
      w .  w w . w . w w .  w
      w .  c . . c . . c .  w
      w .  w w . w . w w .  w
      w c  . . . w . . . A2 w
      w w  w w w w w w w w  w
    - |
      w w w w  w w w w w w  w w w
      w c . .  . . c . . .  . c w
      w . w w  w . . . w w  w . w
      w . w A1 . . w . . A2 w . w
      w . w .  w w w w w .  w . w
      w . . .  . c . c . .  . . w
      w w w w  w w w w w w  w w w

Objects:
  - Name: runner
    MapCharacter: A
    Observers:
      Isometric:
        - Image: art/iso/runner_0.png
        - Image: art/iso/runner_1.png
        - Image: art/iso/runner_2.png
        - Image: art/iso/runner_3.png
      Sprite2D:
        - Image: art/runner_0.png
        - Image: art/runner_1.png
        - Image: art/runner_2.png
        - Image: art/runner_3.png
      Block2D: {Shape: triangle, Color: PLAYER, Scale: 0.9}
  - Name: coin
    MapCharacter: c
    Observers:
      Isometric: {Image: art/iso/coin.png}
      Sprite2D: {Image: art/coin.png}
      Block2D: {Shape: circle, Color: [0.94, 0.9, 0.26], Scale: 0.55}
  - Name: wall
    MapCharacter: w
    Observers:
      Isometric: {Image: art/iso/wall.png}
      Sprite2D: {Image: art/stone_wall.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  # The players act one after the other, in an order that is drawn afresh on every step.
  - Name: move
    Behaviours:
      - Src: {Object: runner, Commands: [rot: _dir, mov: _dest]} # here, rot only turns the sprite
        Dst: {Object: _empty}

      # set_tile picks from the list of looks, so a runner is seen to carry its coins.
      - Src:
          Object: runner
          Commands: [rot: _dir, mov: _dest, incr: coins, set_tile: coins, reward: 1]
        Dst: {Object: coin, Commands: [remove: true]}

      # The rival is made to move the same way, and keeps any coin that it is shoved onto.
      - Src: {Object: runner, Commands: [rot: _dir, mov: _dest]}
        Dst: {Object: runner, Commands: [cascade: _dest]}
