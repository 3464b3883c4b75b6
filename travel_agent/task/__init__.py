"""What a conversation is about now, and what one turn of it works with."""
