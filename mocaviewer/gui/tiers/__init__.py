"""Tiers of intervals and events under the plots."""
