"""Exact video frames."""
