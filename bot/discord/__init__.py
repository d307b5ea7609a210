"""The Discord adapter. This file imports nothing, so that `markup` can be used without the SDK."""
