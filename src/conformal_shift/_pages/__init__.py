"""Self-contained pages that read offline, in one style."""
