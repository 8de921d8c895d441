"""A folder for each paper, with its trials, claims and figures; and what they share."""
