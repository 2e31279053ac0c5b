# Any screen, for piloting. Its sizes are assumed, and a stimulus that is too large is scaled down.
# For real sessions, measure the screen with: motionlab calibrate NAME
assumed: true
screen: 0
width_cm: 36
distance_cm: 60
refresh_hz: 60               # used only where the display gives no sync
