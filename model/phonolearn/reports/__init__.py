"""Results as people read them: in a terminal, a notebook, a web page or a paper."""
