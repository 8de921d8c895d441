"""The experiments of Barber, Candès, Ramdas and Tibshirani (2023)."""
