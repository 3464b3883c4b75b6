"""Every command, as a value. A model's tools are made from those that have descriptions."""
