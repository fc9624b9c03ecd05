"""Helpers of the old API."""
