"""The one interpreter of all grid games.

Everything here is plain Python over the structs of `program` and `world`, and Numba compiles it as
it stands. Nothing allocates, recurses or loops without a bound. What `entry.work` calls must keep
to the part of Python that `_specialiser` evaluates.
"""
