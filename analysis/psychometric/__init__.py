"""Psychometric functions: the Bayesian model of psignifit 4 (Schütt et al., 2016)."""
