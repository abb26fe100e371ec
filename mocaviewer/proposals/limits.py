"""The limits past which `check` reports an instance. They say what a fault is, so the manual gives them too.

A spread is the root-mean-square distance of an instance's samples from their mean.
"""

# Stillness
STILL = 0.2
"""An instance is still if it has under this share of its action's usual spread."""
STILL_IF_RARE = 0.05
"""The same share of any action's spread, for an action with fewer than `RARE` instances."""
RARE = 3
IDLE = 0.1
"""Instances under this share of the large ones' spread do not count towards the usual spread."""
OTHER_MARKER = 0.75
"""Another marker that moves this share of the usual spread is doing the work instead."""

# Pauses
MOVING_PAUSE = 0.25
"""A pause moves if it has over this share of the actions' spread."""
PLAIN_ACTION = 40.0
"""What stands for that spread if all is pauses, in least movements of the signal."""
DIRECT = 1.5
"""A pause only changes place if its way is under this many times the straight line."""
DIRECT_SMOOTHING_SECONDS = 0.05

# Repetitions
FEWEST_REPEATS = 5
"""Lengths and shapes are judged only among so many instances of one action."""
REGULAR_LENGTHS = 0.25
"""Lengths are judged only if they usually differ from their neighbours' by under this log ratio."""
NEIGHBOURS = 5
"""So many instances on either side say what is usual."""
JITTER = 0.025
"""Movement quicker than this share of an instance does not count as distance travelled."""
TWO_LONG = 1.5
TWO_FAR = 1.65
"""An instance holds two if it lasts and travels so many times as much as its neighbours."""
AS_ONE = 1.3
"""Two instances are one if together they last and travel under this many times as much."""
ODD = 4.0
"""An instance is unlike the others if it differs from them this many times as much as is usual."""
INVISIBLE = 0.05
"""Among near-perfect copies, a difference under this share of their size is the usual one."""
SHAPE_POINTS = 60
"""Instances are compared at so many instants."""
