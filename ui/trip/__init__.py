"""The trip beside the chat, its exports that need Qt, and the reminder list."""
