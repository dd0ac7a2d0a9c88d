"""The HTTP backend: parse, call, answer."""
