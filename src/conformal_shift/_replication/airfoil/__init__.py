"""The experiment of Tibshirani, Barber, Candès and Ramdas (2019), on airfoil or any table."""
