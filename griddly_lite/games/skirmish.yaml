# A small real-time strategy game. Shows unit selection, src. and dst., and work that takes time.
Environment:
  Name: Skirmish
  Description: Mine ore, train soldiers and destroy the other keep.
  # With no AvatarObject an action is [x, y, type, id], and the unit at (x, y) performs it.
  # The option actions_per_step lets a player order several units in one step.
  Player:
    Count: 2
  Variables:
    - {Name: stock, InitialValue: 2, PerPlayer: true}
  Observers:
    Vector:
      IncludePlayerId: true
      IncludeVariables: true
      GlobalVariableMapping: stock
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
    Observers: {Block2D: {Shape: square, Color: [0.9, 0.9, 0.9], Scale: 1}}
  - Name: miner
    MapCharacter: m
    Variables: [{Name: health, InitialValue: 2}]
    Observers: {Block2D: {Shape: circle, Color: [0.72, 0.5, 0.28], Scale: 0.8}}
  - Name: soldier
    MapCharacter: s
    Variables: [{Name: health, InitialValue: 4}]
    Observers: {Block2D: {Shape: pentagon, Color: [0.9, 0.9, 0.9], Scale: 0.9}}
  - Name: ore
    MapCharacter: o
    Variables: [{Name: left, InitialValue: 10}]
    Observers: {Block2D: {Shape: hexagon, Color: [1, 0.82, 0.25], Scale: 0.8}}
  - Name: wall
    MapCharacter: w
    Observers: {Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}}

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
            - exec: {Action: muster, Delay: 5}
        Dst: {Object: _empty}

  - Name: muster
    InputMapping: {Internal: true}
    Behaviours:
      - Src: {Object: keep, Commands: [spawn: soldier, set: [busy, 0], reward: 1]}
        Dst: {Object: _empty}
      # If somebody stands there by now, it tries again on the next step.
      - Src: {Object: keep, Commands: [exec: {Action: muster, Delay: 1}]}
        Dst: {Object: [miner, soldier]}
