extends: same-different
goodbye: |
  That was the second experiment, much shortened.

  Press space to go on.
debriefing: []
