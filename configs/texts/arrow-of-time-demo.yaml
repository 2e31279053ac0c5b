extends: arrow-of-time
goodbye: |
  That was the first experiment, much shortened.

  Press space to go on.
debriefing: []
