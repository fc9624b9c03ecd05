"""The bundled games' sprites as code. `tools/make_art.py` writes them."""
