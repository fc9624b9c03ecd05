# A competitive game. Shows per-player globals, rewards for both sides, and a time limit.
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
    Observers: {Block2D: {Shape: triangle, Color: [1, 1, 1], Scale: 1}}
  - Name: coin
    MapCharacter: c
    Observers: {Block2D: {Shape: circle, Color: [1, 0.82, 0.25], Scale: 0.55}}
  - Name: wall
    MapCharacter: w
    Observers: {Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}}

Actions:
  # The players act one after the other, in an order that is drawn afresh on every step.
  - Name: move
    Behaviours:
      - Src: {Object: runner, Commands: [mov: _dest]}
        Dst: {Object: _empty}

      - Src: {Object: runner, Commands: [mov: _dest, incr: coins, reward: 1]}
        Dst: {Object: coin, Commands: [remove: true]}

      # The rival is made to move the same way, and keeps any coin that it is shoved onto.
      - Src: {Object: runner, Commands: [mov: _dest]}
        Dst: {Object: runner, Commands: [cascade: _dest]}
