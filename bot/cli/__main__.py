"""`python -m bot.cli`, for where the `matome` script is not on the path."""

from bot.cli import main

main()
