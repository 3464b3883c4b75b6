"""Outcomes as text, cards and events."""
