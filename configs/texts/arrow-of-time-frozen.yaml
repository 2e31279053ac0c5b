extends: arrow-of-time
advice: |
  The samples will get shorter and shorter. Please watch each one to the end, unless you are really sure.

  When the bacterium disappears, you have about one second to answer. If you cannot tell, guess.

  Press space to go on.
main: |
  From now on your answers count. Watch each sample to the end, unless you are really sure.

  $green: harmless (green)
  $red: dangerous (red)

  Press space to start.
debriefing:
  - |
    What this study is about

    There were no bacteria. "Harmless" samples played a random series forward, and "dangerous" ones played one backward in time.

    Everyone sees the very same series. That lets us ask how short a series can be before its direction is lost, and whether people and algorithms go wrong on the same ones.

    Please do not tell this to anyone who may take part. The experimenter will gladly answer your questions.

    Press space to end.
