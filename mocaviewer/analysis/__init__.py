"""What researchers compute from recordings."""
