"""The experiment of Park, Dobriban, Lee and Bastani (2022), and one of ours on airfoil."""
