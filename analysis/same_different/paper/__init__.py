"""The analysis of Huang et al. (2021) with its own conventions, to compare with its figures."""
