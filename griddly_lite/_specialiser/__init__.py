"""Compiles the kernel's own source for one game, with that game's rules as constants.

It is a partial evaluator. `evaluator` runs the kernel's syntax trees; whatever depends only on the
rules is worked out there and then, and the rest is written as LLVM IR. It knows no rule itself.
"""
