"""Same-different ratings of random-dot motion: Huang, Yu, Zhou & Liu (2021)."""
