"""What defines a game: unit types, maps, rules and positions."""
