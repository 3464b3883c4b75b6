"""The learned reader: names a message's act and its arguments' roles, with odds."""
