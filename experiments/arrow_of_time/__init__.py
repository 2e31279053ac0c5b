"""The arrow of time in autoregressive motion: Meding, Janzing, Schölkopf & Wichmann (2019)."""
