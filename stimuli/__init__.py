"""Noise, series, dot fields, the disk and geometry. Nothing here needs a screen."""
