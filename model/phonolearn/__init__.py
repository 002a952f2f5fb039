"""Learn a lexicon and a constraint grammar from words, or prove that no grammar exists.

>>> import phonolearn
>>> analysis = phonolearn.learn(phonolearn.generate(seed=1).words)
>>> analysis.predict("apak-z")
'apaksa'
"""

import lazy_loader

import phonolearn.api  # noqa: F401  (teaches results to print themselves)

# The names are those of __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
