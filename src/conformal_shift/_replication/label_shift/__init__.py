"""The experiments of Podkopaev and Ramdas (2021), and one of ours on digits."""
