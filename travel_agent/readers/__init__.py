"""From a message to proposed commands. No reader changes anything."""
