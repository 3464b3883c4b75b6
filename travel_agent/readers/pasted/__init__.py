"""Confirmations and itineraries, as text or as files. Nothing in them is ever a preference."""
