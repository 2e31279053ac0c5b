# Experiment 1 of Meding, Janzing, Schölkopf & Wichmann (2019), supplement A.1 and A.2.
# "Assumed" marks a value that the paper does not give.
experiment: arrow-of-time
paper_rig: viewpixx          # what `simulate` copies
ordering: arrow-of-time      # orderings/arrow-of-time.csv: Table 2
texts: arrow-of-time         # texts/arrow-of-time.yaml
seed: 2019                   # with the observer, session and kind, it decides every trial

series:
  coefficients: [0.4, 0.2, 0.1, 0.05]   # Eq. 1, from lag 1 to lag 4
  burn_in: 400
  noise_variance_px2: 2000
  bound_px: 890              # assumed: a series beyond it is drawn again, so the whole disk shows
  file: null                 # or the name of a table in series/, to show your own series

families:                    # Table 1, easiest first
  - noise: super_gaussian
    exponents: [6, 4, 2, 1.8, 1.6, 1.41, 1.3]
    lengths: [100]
  - noise: bimodal
    exponents: [0.1, 0.3, 0.5, 0.6, 0.7, 0.76, 0.8]
    lengths: [100]
  - noise: gaussian
    exponents: [1]
    lengths: [100]
  - noise: smoothed_uniform  # assumed: k·exp(−(z/w)⁶)
    lengths: [100]

training_trials: 10          # coloured and watch-only, at a family's first exponent
warm_up_trials: 10           # at each of a family's warm_up_exponents, if it has any
blocks_per_condition: 2
trials_per_block: 20
balanced_blocks: false       # each trial is forward with probability 1/2

reference:                   # the sizes below hold here; other rigs show the same visual angles
  distance_cm: 70
  pixel_cm: 0.02520833       # 48.4 cm over 1920 px

disk:
  diameter_cm: 1.5           # 1.23°; the paper's 0.6° matches the radius
  blur_sd_cm: 0.252
  blur_gamma: 1              # assumed: 1 blurs code values; the monitor's gamma blurs luminance
  neutral: [255, 255, 255]
  green: [0, 255, 0]         # forward
  red: [255, 0, 0]           # backward
  stays_while_waiting: false # assumed: the disk goes when the series ends

bars:                        # sizes assumed
  width_cm: 0.1
  length_cm: 1.5
  gap_cm: 4
  colour: [255, 255, 255]

timing:
  position_s: 0.25
  wait_s: 1.2
  feedback_s: 1
  blank_s: 0.12

background: [0, 0, 0]
text_colour: [200, 200, 200]
font: Noto Sans
