from motionlab.cli import main

main()
