"""A conversation: its loop, its messages in mid-turn, and the profile that holds it."""
