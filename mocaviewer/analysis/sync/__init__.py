"""Placing videos on the markers' clock: by hand, and from their motion."""
