# A few easy trials, for `motionlab demo` and for trying a rig. Not the paper's design.
extends: same-different
ordering: same-different-demo
texts: same-different-demo
practice: []
blocks: 1
trials_per_block: 4
balanced_blocks: true
