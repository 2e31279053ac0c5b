# The rating experiment of Huang, Yu, Zhou & Liu (2021).
# "Assumed" marks a value that the paper does not give.
experiment: same-different
paper_rig: crt               # what `simulate` copies
ordering: same-different     # orderings/same-different.csv
texts: same-different        # texts/same-different.yaml, which holds the six labels
seed: 2021                   # with the observer, session and kind, it decides every trial

practice:                    # the experimenter ends each stage; models do the paper's averages
  - {group_deg: 4, difference_deg: 4, simulated_trials: 61}
  - {group_deg: 8, difference_deg: 12, simulated_trials: 14}
  - {group_deg: 8, difference_deg: 8, simulated_trials: 129}
blocks: 10
trials_per_block: 72
balanced_blocks: false       # each interval is A or B with probability 1/2

dots:
  count: 400
  size_deg: 0.092            # 3 px on the paper's monitor
  aperture_deg: 8
  speed_deg_s: 10
  colour: [0, 0, 0]

fixation:
  diameter_deg: 0.5
  colour: {cd_m2: 5.6, codes: [140, 0, 0]}   # cd/m² once luminance is calibrated; else the codes

timing:
  motion_s: 0.5
  gap_s: 0.2
  fixation_s: 0.5            # assumed: before each pair

scale:                       # sizes assumed
  width_deg: 21
  box_height_deg: 1.6

feedback:                    # after a right answer; pitch, length and mark assumed
  beep_hz: 1000
  beep_s: 0.1
  beep_amplitude: 0.3
  mark: {diameter_deg: 1, colour: [255, 255, 255]}   # on a rig without sound
  mark_s: 0.3

background: {cd_m2: 22.0, codes: [128, 128, 128]}   # on sRGB, in the ratio of 22.0 to 5.6 above
text_colour: [0, 0, 0]
font: Noto Sans
