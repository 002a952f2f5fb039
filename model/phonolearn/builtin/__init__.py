"""The built-in problems, as TOML files."""
