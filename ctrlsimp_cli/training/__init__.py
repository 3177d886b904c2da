"""Train and export the models. The only package that imports torch or transformers."""
