# The game of the stored grid states. Neither is ever rewritten.
Environment:
  Player: {AvatarObject: hero}
  Variables: [{Name: hops, PerPlayer: true}]
  Levels:
    - |
      A . . . .
      . f . f .
      . . f . .
Objects:
  - {Name: hero, MapCharacter: A}
  - Name: frog
    MapCharacter: f
    Variables: [Name: last]
    InitialActions: [{Action: hop, Delay: 1, Randomize: true}]
Actions:
  - Name: move
    Behaviours: [Src: {Object: hero, Commands: [mov: _dest]}]
  - Name: hop
    InputMapping: {Internal: true}
    Behaviours:
      - Src:
          Object: frog
          Commands:
            - incr: hops
            - set: [last, meta.count]
            - exec: {Action: hop, Delay: 2, Randomize: true, MetaData: {count: hops}}
            - rot: _dir
            - mov: _dest
        Dst: {Object: [_empty, _boundary, frog, hero]}
