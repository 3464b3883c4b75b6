"""The vocabulary of commands, and the one road by which they are resolved, decided, executed and undone."""
