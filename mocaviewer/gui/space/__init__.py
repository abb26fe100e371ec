"""Drawing in 3D: by vispy where there is OpenGL, by QPainter where there is not."""
