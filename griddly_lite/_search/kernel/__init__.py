"""The compiled part of the search. Like the interpreter, it also runs as plain Python."""
