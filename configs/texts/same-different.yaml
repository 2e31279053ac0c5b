# What the observer reads, one page per entry. Long lines wrap by themselves.
labels: [surely same, same, maybe same, maybe diff, diff, surely diff]
instructions:
  - |
    Keep your eyes on the red spot in the middle. Around it you will see dots move briefly, and then a second time.

    Did they move in the same direction both times, or in different directions? Both happen equally often, and the difference is small.

    Press space to go on.
  - |
    After the second movement, six answers appear, from "surely same" to "surely diff" (different).

    Click the one that fits best, or press its number, 1 to 6. Use all six as your confidence varies. There is no hurry.

    Press space to go on.
beep: |
  You will hear this beep whenever you are right.

  If you heard nothing just now, please tell the experimenter.

  Press space to go on.
mark: |
  Whenever you are right, a white disk will show briefly in the middle.

  Press space to go on.
practice: |
  Practice, part $stage of $stages. It goes on until the experimenter ends it.

  Press space to start.
main: |
  Now your answers count.

  Blocks: $blocks
  Trials in each block: $trials

  Press space to start.
block_end: |
  Block $block of $blocks is done. Take a break.

  Press space when you are ready.
resume: |
  We will go on where you stopped, after a reminder of the task.

  Press space to go on.
goodbye: |
  That is all. Thank you!

  Please call the experimenter, who will press space.
debriefing:
  - |
    What this study is about

    There were only two directions, a few degrees apart. From your ratings we can tell how you compared them: whether you named each direction to yourself, judged the difference between the two, or weighed the evidence as an ideal observer would.

    Please do not tell this to anyone who may take part. The experimenter will gladly answer your questions.

    Press space to end.
