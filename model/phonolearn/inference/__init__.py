"""What a grammar says of new forms, and how sure that is."""
