"""One direct message on all of a person's channels, led by what waits on them."""
