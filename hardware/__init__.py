"""The rig: display, responses and sound, real or virtual. Only this package touches PsychoPy."""
