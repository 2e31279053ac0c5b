# The apparatus of Meding, Janzing, Schölkopf & Wichmann (2019), supplement A.2.3.
screen: 0
size_px: [1920, 1200]
width_cm: 48.4
distance_cm: 70
refresh_hz: 100

vpixx:                       # assumed: the paper gives no backlight settings
  scanning_backlight: true
  backlight_intensity: 255
  pixel_sync: true           # where it does not work, video sync is used

buttons:
  device: responsepixx
  pressed_level: 0           # 0 for the electrical handheld, 1 for an MRI box
  answers: {green: green, red: red, white: continue}   # button: answer
  brightness: 0.25           # of those buttons' lamps; 0 is off

triggers: null               # or {device: digital-out}, or {device: pixel-mode}
