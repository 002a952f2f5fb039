"""The command line. Each command is a thin call of the library function of the same name."""
