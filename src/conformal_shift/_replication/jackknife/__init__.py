"""The experiment of Prinster, Liu and Saria (2022, 2023), and one of ours on small tables."""
