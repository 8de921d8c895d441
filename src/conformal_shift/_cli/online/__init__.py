"""`conformal-shift online`: its options, files and page."""
