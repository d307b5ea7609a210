"""The most that is read from files. docs/files.md states each figure."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 1000 * MEGABYTE  # one file, standard input, or one file in a folder or zip
MAX_EXPORT_BYTES = 10_000 * MEGABYTE  # the files that are read from one folder or zip, unpacked
MAX_UNPACK_RATIO = 200  # chat packs about 10 to 1, and deflate cannot pass about 1,000
MAX_MESSAGE_CHARS = 100_000  # Slack's own limit is 40,000
MAX_FILE_MESSAGES = 1_000_000  # in one sheet, .dat file or JSON thread; a period then chooses among them
MAX_LINE_CHARS = 10 * MAX_MESSAGE_CHARS  # in a sheet or .dat file

TOO_LONG = f"past the limit of {MAX_MESSAGE_CHARS:,} characters"
TOO_MANY = f"more than the limit of {MAX_FILE_MESSAGES:,} messages. Split the file."
