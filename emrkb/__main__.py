from emrkb.cli import main

main()
