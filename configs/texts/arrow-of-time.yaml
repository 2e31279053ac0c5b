# What the observer reads, one page per entry. Long lines wrap by themselves.
# $green and $red become the keys or buttons that answer, such as "UP arrow".
# Only the debriefing may give away what the study is about.
instructions:
  - |
    Imagine that you are a doctor at a microscope. Each sample holds one bacterium, which you see as a disk that jumps left and right. Two bars mark the middle of the slide.

    Some bacteria are harmless and some are dangerous. They look alike, but they do not move alike. Your task is to tell them apart.

    Press space to go on.
  - |
    In the first samples of each strain, a dye shows you the truth: harmless bacteria are GREEN and dangerous ones are RED. After that the bacteria are white, and you decide.

    $green: harmless (green)
    $red: dangerous (red)

    Your first press counts. The dye then shows you the right answer.

    Press space to go on.
advice: |
  You may answer at any moment while the bacterium moves. When it disappears, you have about one second left.

  Some samples are hard. If you cannot tell, guess.

  Press space to go on.
training: |
  Here is a new strain. What you learned about any other strain may not hold for it.

  First watch $trials dyed samples, without pressing anything. Green is harmless and red is dangerous.

  Press space to start.
warm_up: |
  Now $trials samples to warm up.

  $green: harmless (green)
  $red: dangerous (red)

  Press space to start.
main: |
  Now it is your turn, and your answers count.

  $green: harmless (green)
  $red: dangerous (red)

  Press space to start.
block_end: |
  Block $block of $blocks is done.

  Correct: $accuracy
  Average time to answer: $response_time
  Not answered in time: $timeouts

  Rest if you like. Press space to go on.
resume: |
  We will go on where you stopped, after a reminder of the task.

  Press space to go on.
bonus_earned: |
  Well done: you have earned the bonus.

  Press space to go on.
bonus_missed: |
  The bonus was hard to earn, and this time your score did not reach it.

  Press space to go on.
goodbye: |
  That is all for today. Thank you!

  Please call the experimenter, who will press space.
debriefing:
  - |
    What this study is about

    There were no bacteria. Each position of the disk was computed from the four before it, plus a random push. "Harmless" samples played such a series forward. "Dangerous" ones played one backward in time.

    We want to know whether people can see this arrow of time, which is a clue to cause and effect, and how they compare with algorithms. For one strain the two directions cannot be told apart at all, so nobody can do better than guessing.

    Please do not tell this to anyone who may take part. The experimenter will gladly answer your questions.

    Press space to end.
