"""`conformal-shift predict`: its options, files and page."""
