"""What a planned study can be expected to find, by simulating it."""
