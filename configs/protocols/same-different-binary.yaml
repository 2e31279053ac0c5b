# The control experiment of Huang, Yu, Zhou & Liu (2021), footnote 2. The paper does not give its
# angle: the 4° in the ordering table is assumed.
extends: same-different
ordering: same-different-binary
texts: same-different-binary
feedback: null
scale:
  width_deg: 7
