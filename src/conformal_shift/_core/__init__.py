"""Arrays in, arrays out: thresholds, intervals, class scores and the forest."""
