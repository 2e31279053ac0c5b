extends: same-different
labels: [same, different]
instructions:
  - |
    Keep your eyes on the red spot in the middle. Around it you will see dots move briefly, and then a second time. Did they move in the same direction both times?

    Answer "same" only when you are absolutely certain that they did. In every other case answer "different".

    Click your answer, or press 1 for "same" and 2 for "different". You will not be told whether you were right.

    Press space to go on.
debriefing:
  - |
    What this study is about

    There were only two directions, a few degrees apart. We want to know how often people can say "different" to equal directions when asked to be cautious. Some theories of comparison allow that on no more than half the trials.

    Please do not tell this to anyone who may take part. The experimenter will gladly answer your questions.

    Press space to end.
