"""The open document: edits, undo, autosave and the playback clock. No Qt."""
