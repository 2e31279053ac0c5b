"""Decision rules of the same-different task, and the analyses of Huang et al. (2021)."""
