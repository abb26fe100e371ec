"""Files in, files out. Everything is checked and converted here and nowhere else."""
