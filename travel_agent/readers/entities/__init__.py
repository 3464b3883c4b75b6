"""Names, dates, times and amounts in a message."""
