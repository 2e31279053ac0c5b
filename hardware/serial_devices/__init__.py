"""Button boxes, a trigger box and a photometer on serial ports."""
