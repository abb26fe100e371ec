"""The plots under the cameras, where cuts are placed."""
