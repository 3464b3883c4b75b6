"""Trains the learned reader. For development only."""
