"""Many files as one job: the folder walk, the result cache and Ray.

Nothing here imports spaCy until a sentence is missing from the cache.
"""
