"""The arrow of time: algorithms that judge it, and the analyses of Meding et al. (2019)."""
