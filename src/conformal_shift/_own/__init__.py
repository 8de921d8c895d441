"""The work behind `predict` and `online`: from a user's tables to intervals and a report."""
