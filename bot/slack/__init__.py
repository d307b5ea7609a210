"""The Slack adapter. `markup` and `payloads` need no SDK, so the reader of exports shares them."""
