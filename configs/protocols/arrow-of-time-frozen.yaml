# Experiment 2 of Meding, Janzing, Schölkopf & Wichmann (2019), supplement A.2.1 and Table 3.
# The seeds are the paper's, but MATLAB's series cannot be remade from them: these are our own.
extends: arrow-of-time
ordering: arrow-of-time-frozen
texts: arrow-of-time-frozen

families:
  - noise: bimodal
    warm_up_exponents: [0.1, 0.3, 0.5]   # training uses the first
    exponents: [0.5]
    lengths: [100, 50, 25, 20, 16, 12, 8, 4, 2]
    seeds: [1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009]
