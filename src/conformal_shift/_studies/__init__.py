"""The experiments: one package for each paper, over the layer in `common`."""
