"""`python -m puzzles` is the `dlx` command."""

from puzzles.cli import main

if __name__ == "__main__":
    main(prog_name="dlx")
