"""Violation counts in, a grammar or a proof that there is none out. It knows nothing of strings.

>>> from phonosolver import Support, get_backend
>>> support = Support.of(["*Coda", "Max"], [[1, -1]], [("pat", "pa", "pat")])
>>> get_backend("lp").solve(support).grammar
Weights({'*Coda': 2, 'Max': 1})
"""

import lazy_loader

# The names are those of __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
