"""The version, in its one place. The build reads it from here."""

__version__ = "0.2.0"
