"""The most that is read from files. docs/files.md states each figure."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 1000 * MEGABYTE  # one file, standard input, or one file in a folder or zip
MAX_EXPORT_BYTES = 10_000 * MEGABYTE  # the files that are read from one folder or zip, unpacked
MAX_UNPACK_RATIO = 200  # chat packs about 10 to 1, and deflate cannot pass about 1,000
MAX_MESSAGE_CHARS = 100_000  # Slack's own limit is 40,000
