# A cooperative game. Shows several avatars, a shared global, and a win for everybody.
Environment:
  Name: Airlock
  Description: Two players fetch every cell. A gate lets one through while the other is on a plate.
  Player:
    Count: 2
    AvatarObject: crew # in a level, A1 is player 1's and A2 is player 2's
  Variables:
    - Name: pressed # how many plates are stood on
  Observers:
    Vector:
      IncludePlayerId: true # each player sees itself as player 1, so one policy can play both
      GlobalVariableMapping: pressed
    Sprite2D: {TileSize: 32, BackgroundTile: art/deck.png}
  Termination:
    Win:
      # Nobody owns the cells, so their count is the same for both players, and both win.
      - Conditions: [eq: [cell:count, 0]]
        Reward: 5
  Levels:
    - |
      w w  w w w w w
      w A1 . w . . w
      w .  . G . c w
      w A2 p w . . w
      w w  w w w w w
    - |
      w w w w w  w w w w
      w c G . A1 . G c w
      w w w . p  . w w w
      w w w . A2 . w w w
      w w w w w  w w w w
    - |
      w w  w w w w w w w
      w A1 . w . p w . w
      w .  . G . . G c w
      w A2 p w . . w . w
      w w  w w w w w w w
    - |
      w w w  w w w w w w
      w p .  . w . . c w
      w . A1 . G . . . w
      w . A2 . w w G w w
      w . .  . w c . . w
      w w w  w w w w w w
    - |
      w w  w w w w w w w w w
      w A1 . w . c . w . p w
      w .  . G . . . G . . w
      w A2 p w . p . w w G w
      w w  w w w w w w . c w
      w w  w w w w w w w w w

Objects:
  - Name: crew
    MapCharacter: A
    Z: 1
    Variables: [Name: on_plate]
    Observers:
      Sprite2D: {Image: art/crew.png}
      Block2D: {Shape: triangle, Color: PLAYER, Scale: 0.9}
  - Name: plate
    MapCharacter: p
    Observers:
      Sprite2D: {Image: art/plate.png}
      Block2D: {Shape: circle, Color: [0, 0.62, 0.45], Scale: 0.6}
  - Name: gate
    MapCharacter: G
    Observers:
      Sprite2D: {Image: art/gate.png}
      Block2D: {Shape: square, Color: [0.84, 0.37, 0], Scale: 0.9}
  - Name: cell
    MapCharacter: c
    Observers:
      Sprite2D: {Image: art/cell.png}
      Block2D: {Shape: hexagon, Color: [0.94, 0.9, 0.26], Scale: 0.6}
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/hull.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  - Name: move
    Behaviours:
      # Taking `on_plate` off the total undoes a press if there was one, and needs no condition.
      - Src:
          Object: crew
          Commands: &step_off # a YAML anchor, so that the gate can use the same list
            - mov: _dest
            - sub: [pressed, on_plate]
            - set: [on_plate, 0]
        Dst: {Object: _empty}

      # More plates must be pressed than this player presses itself.
      - Src:
          Object: crew
          Preconditions: [gt: [pressed, on_plate]]
          Commands: *step_off
        Dst: {Object: gate}

      - Src:
          Object: crew
          Commands:
            - mov: _dest
            - sub: [pressed, on_plate]
            - set: [on_plate, 1]
            - incr: pressed
        Dst: {Object: plate}

      - Src: {Object: crew, Commands: *step_off}
        Dst: {Object: cell, Commands: [reward: 1, remove: true]}
