"""Run the command line from a checkout: ``python cli.py tag news.txt``."""

from identifinder.commands import main

if __name__ == "__main__":
    raise SystemExit(main())
