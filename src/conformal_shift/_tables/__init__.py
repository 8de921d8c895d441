"""Users' files in and out. Nothing here knows any statistics."""
