"""The model's prompt, its tools and the check of its wording."""
