from tacbatch.cli import main

main()
