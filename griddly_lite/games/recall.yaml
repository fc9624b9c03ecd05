# A test of memory: without it, an agent wins half of its games. Shows a random start and metadata.
Environment:
  Name: Recall
  Description: You slide past a key. Remember its colour, and choose the door that matches.
  Player:
    AvatarObject: penguin
    Observer: {TrackAvatar: true, Width: 3, Height: 3}
  Observers:
    Sprite2D:
      TileSize: 32
      BackgroundTile: art/ice.png
      Shader: {ObserverAvatarMode: DARKEN}
  Variables:
    - Name: red # 1 if the key is red. No observer shows it.
    - Name: outcome
  Termination:
    Win:
      - {Conditions: [eq: [outcome, 1]], Reward: 1}
    Lose:
      - {Conditions: [eq: [outcome, -1]], Reward: -1}
  Levels: # 6, 9, 12, 16 and 20 steps from the last sight of the key to the doors
    - |
      w w w w w w w w w w
      w k w w w w w w R w
      w A . . . . . . . w
      w w w w w w w w B w
      w w w w w w w w w w
    - |
      w w w w w w w w w w w w w
      w k w w w w w w w w w R w
      w A . . . . . . . . . . w
      w w w w w w w w w w w B w
      w w w w w w w w w w w w w
    - |
      w w w w w w w w w w w w w w w w
      w k w w w w w w w w w w w w R w
      w A . . . . . . . . . . . . . w
      w w w w w w w w w w w w w w B w
      w w w w w w w w w w w w w w w w
    - |
      w w w w w w w w w w w w w w w w w w w w
      w k w w w w w w w w w w w w w w w w R w
      w A . . . . . . . . . . . . . . . . . w
      w w w w w w w w w w w w w w w w w w B w
      w w w w w w w w w w w w w w w w w w w w
    - |
      w w w w w w w w w w w w w w w w w w w w w w w w
      w k w w w w w w w w w w w w w w w w w w w w R w
      w A . . . . . . . . . . . . . . . . . . . . . w
      w w w w w w w w w w w w w w w w w w w w w w B w
      w w w w w w w w w w w w w w w w w w w w w w w w

Objects:
  - Name: penguin # it is carried, so it cannot keep the colour in its position or its pace
    MapCharacter: A
    InitialActions: [{Action: slide, ActionId: 3, Delay: 1}]
    Observers:
      Sprite2D: {Image: art/penguin.png}
      Block2D: {Shape: triangle, Color: [1, 1, 1], Scale: 0.9}
  - Name: red_key # half of the time it turns blue, before the first observation
    MapCharacter: k
    InitialActions: [{Action: paint, Randomize: true}]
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
  - Name: wall
    MapCharacter: w
    Observers:
      Sprite2D: {Image: art/snowbank.png, TilingMode: WALL_16}
      Block2D: {Shape: square, Color: [0.42, 0.44, 0.5], Scale: 1}

Actions:
  # These use `if`, because Preconditions would give the answer away in the action mask.
  - Name: choose
    InputMapping:
      Inputs:
        1: {Description: Up, VectorToDest: [0, -1]}
        2: {Description: Down, VectorToDest: [0, 1]}
    Behaviours:
      - Src:
          Object: penguin
          Commands:
            - if: {Conditions: {eq: [red, 1]}, OnTrue: [incr: outcome], OnFalse: [decr: outcome]}
        Dst: {Object: red_door}
      - Src:
          Object: penguin
          Commands:
            - if: {Conditions: {eq: [red, 0]}, OnTrue: [incr: outcome], OnFalse: [decr: outcome]}
        Dst: {Object: blue_door}

      # Elsewhere both inputs are valid too, and only pass the time.
      - Src: {Object: penguin}
        Dst: {Object: [wall, red_key, blue_key]}

  # One cell on each step. The chain ends at the wall, for which there is no behaviour.
  - Name: slide
    InputMapping: {Internal: true}
    Behaviours:
      - Src: {Object: penguin, Commands: [mov: _dest, exec: {Action: slide, Delay: 1}]}
        Dst: {Object: _empty}

  # Randomize draws one of the inputs. They have no VectorToDest, so the key meets itself.
  - Name: paint
    InputMapping:
      Internal: true
      Inputs:
        1: {MetaData: {red: 1}}
        2: {MetaData: {red: 0}}
    Behaviours:
      - Src:
          Object: red_key
          Commands:
            - set: [red, meta.red]
            - if: {Conditions: {eq: [red, 0]}, OnTrue: [change_to: blue_key]}
        Dst: {Object: red_key}
