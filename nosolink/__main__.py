from nosolink.cli import main

main()
