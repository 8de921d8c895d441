"""The rest of the poster of Tibshirani et al. (2019), and arms of ours on its data."""
