"""The rules: sure only of what they account for word by word."""
