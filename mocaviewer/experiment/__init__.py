"""The motion similarity experiment: design, trials, response log and results. No Qt."""
