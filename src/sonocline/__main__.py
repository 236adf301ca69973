"""`python -m sonocline`."""

from sonocline.cli import main

if __name__ == "__main__":
    main()
