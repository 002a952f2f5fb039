"""Words as they are given, and as a lexicon of morphemes."""
