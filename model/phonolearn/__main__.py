"""`python -m phonolearn`."""

from phonolearn.cli.main import main

if __name__ == "__main__":
    main()
