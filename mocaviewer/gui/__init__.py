"""The window. The only importer of Qt, pyqtgraph and vispy; see docs/architecture.md."""
