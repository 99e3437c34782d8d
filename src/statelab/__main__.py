from statelab.cli.supervisor import main

main()
