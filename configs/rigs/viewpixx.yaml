# The monitor of Meding, Janzing, Schölkopf & Wichmann (2019), supplement A.2.3.
# It is driven as an ordinary screen, and answers come from the keyboard.
screen: 0
size_px: [1920, 1200]
width_cm: 48.4
distance_cm: 70
refresh_hz: 100
