"""What the depth-first engines share."""
