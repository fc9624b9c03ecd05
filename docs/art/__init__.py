"""The bundled games' sprites as code. `docs/make_art.py` writes them."""
