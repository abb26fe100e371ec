"""Tiers in and out of other tools' files: ELAN, BORIS, CLAD and plain tables."""
