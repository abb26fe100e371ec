"""Recognise actions, suggest labels for scenes, and find similar instances. Instances count from 0.

Only the names of the methods are here, so that help and menus load nothing heavy.
"""

DEFAULT_METHOD = "motion"
METHOD_WORDS = {
    "motion": "posture, movement, histograms and lie together (the default)",
    "histograms": "3D+t histograms of position and velocity",
    "histograms-space": "3D+t histograms of position",
    "histograms-velocity": "3D+t histograms of velocity",
    "lie": "relative geometry of the bones",
    "positions": "joint positions, the baseline of lie",
}
