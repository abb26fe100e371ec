"""One module per format. Each gives a `Reading`, which `reading.to_recording` checks and converts."""
