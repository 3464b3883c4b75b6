"""Map tiles and photos of places, as bytes."""
