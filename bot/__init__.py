"""Everything that touches the outside: chat platforms, the database, files and the terminal."""
