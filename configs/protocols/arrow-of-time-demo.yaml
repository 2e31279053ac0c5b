# A few short, easy trials, for `motionlab demo` and for trying a rig. Not the paper's design.
extends: arrow-of-time
ordering: arrow-of-time-demo
texts: arrow-of-time-demo

families:
  - noise: bimodal
    exponents: [0.1]
    lengths: [12]
training_trials: 2
blocks_per_condition: 1
trials_per_block: 2
