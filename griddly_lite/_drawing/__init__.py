"""The image observers: Block2D, Sprite2D and Isometric.

`looks` and `projection` say what to draw and where, `sprites` makes the pixels of each look, and
`painter` copies them onto a `canvas`. Observations and `frames` are both canvases.
"""
