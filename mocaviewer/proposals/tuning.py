"""Every number by which repetitions are found. `python -m benchmarks.ablation` shows what they are worth.

Lengths are in periods, the usual length of an instance, unless a name says seconds or millimetres. A gain
is 1 for a cut as clear as the examples. The limits of the checks are in `limits`.
"""

# What counts as movement
SWAY_MILLIMETRES = 1.0
"""A limb at rest sways this far."""
SWAY_SHARE = 0.02
"""The same in other units, as a share of the signal's spread."""
ABOVE_NOISE = 1.5
"""The least movement is also this many times the noise."""
STAND_IN_SLACK = 0.5
"""A marker fills another's gaps if their offset varies by under this share of the movement."""
IN_GAP = 0.4
"""A cut in or beside a gap keeps this share of its confidence."""
WALK_MILLIMETRES = 800.0
"""What gets further than this in two periods is travelling."""
VIBRATION_RATE = 200.0
VIBRATION_SECONDS = 0.03
VIBRATION_REMAINDER = 0.3
"""A signal at that rate or more vibrates if smoothing over that time leaves this share of its spread."""
BURST_CONTRAST = 2.0
"""Vibration comes in bursts if it is this many times stronger at some times than at others."""

# Which signal to watch
LIVELY_SECONDS = 0.08
"""Long enough for movement to outweigh noise, and short enough for the fastest repetitions."""
JUMPS = 0.05
"""This share of a marker's largest changes may be jumps, where it was mistaken for another."""
OTHER_LIMB_MILLIMETRES = 400.0
LIVELIER = 1.5
"""A marker that far from the lead is on another limb, and takes over if it is this much livelier."""
SIZE_POWER = 0.25
"""Size counts for little beside regularity: it keeps the tremor of a point at rest from winning."""
SAME_HEADING_DEGREES = 25.0
"""Postures of one action differ by up to this much between takes in the same place."""

# Periods
SHORTEST_SECONDS = 0.12
"""No repetition is quicker."""
NEARLY_BEST = 0.8
"""The first lag with this share of the best autocorrelation is the period; later ones are its multiples."""
QUIET = 0.3
"""Movement is evened out down to this share of its usual vigour, so one large gesture drowns nothing."""
EXTENT_POWER = 0.5
"""A rhythm's strength grows with the size of its movement to this power."""
CHANCE_POWER = 3.0
"""It falls with the share of the recording that one period takes, since a few repeats arise by chance."""
CREDIBLE = 0.4
"""A period with under this share of the strongest one's strength is a multiple, or chance."""
ECHO = 0.15
"""A period this near twice the strongest is only every second repetition."""
FEWEST_GROUPS = 4.5
"""A slower rhythm above the strongest must have room for this many repeats."""
BOUT_SECONDS = 6.0
BOUT_REPETITIONS = 10
BOUT_REGULARITY = 0.3
"""A rhythm that slow, which holds that many repetitions of this regularity, is one of bouts."""

# The period that the examples mean
EVEN = 0.3
MOSTLY = 0.75
"""Examples are evenly spaced if this share of their distances is within that log ratio of the median."""
GROUPED = 2.5
"""Each even distance vouches for instances of this many repetitions."""
JUST_LIKE = 0.95
"""Repetitions between the examples are counted off in groups if they are all this sure."""
SIMILAR = 2.0
"""Distances within this factor of each other may still be those of neighbours."""
ADJACENT = 1.7
"""Cuts up to this many periods apart enclose one instance."""
NEAR_PERIOD = 1.5
"""A period of the recording within this factor of the examples' is the same rhythm."""
OWN_RHYTHM = 2.0
"""The recording's own rhythm counts as so many distances between examples."""
PAUSED = 0.25
"""A pause between gestures has under this share of the usual speed."""

# Patterns
STEPS = 40
"""Movement is compared at this many instants in a period."""
REACH = 0.5
"""A pattern holds the movement this far either side of a cut."""
FOCUS = 1.5
"""Its ends count e to this power times less than its middle."""
WARPING = 0.06
"""What it costs to be held up or hurried all the way through a pattern, of a likeness of 1."""
OUTSIDE = 0.1
"""What it costs to lie outside the recording, so that a match does not flee there."""
SPEED_WEIGHT = 1.0
"""How much speed counts beside velocity. It is the same whichever way a movement goes."""
COMPRESSION = 0.7
"""Velocity is divided by its size to this power, so that a smaller repetition still matches."""
AGREEMENT_POWER = 2.0
"""A signal counts by the share of its movement that the examples have in common, to this power."""
MOST_SIGNALS = 8
"""So many of the signals that tell the examples best are compared."""
SHOWN_SHARE = 0.5
"""The plots stay on the usual signal if it tells this share of what the best one does."""
MATCHED_SHARE = 0.7
"""A cut has to be like this share of the examples, so that repetitions may be of two kinds."""
CHANCE_PERCENTILE = 30.0
"""So much of a recording is at the wrong phase, even where every period holds a cut."""
NEARER_REJECTED = 0.5
"""A movement goes with a rejected one if it differs from it by this share of what it does from examples."""

# Peaks
NOISY = 0.02
NOISE_SMOOTHING = 0.05
"""Noise of that share of the movement's size makes extrema of its own, and is smoothed over this length."""
NEIGHBOURHOOD = 0.15
"""A peak is the highest point this far either side."""
RIPPLE = 0.15
"""A peak that falls by under this share of what peaks usually do outranks no other."""
RIVALRY = 0.7
"""Of two peaks nearer than this, the lower is outranked."""
OUTRANKED = 0.4
"""The gain that an outranked peak loses."""
PATTERN_SHARE = 0.25
"""The share of a peak's gain that its likeness to the examples decides."""
FAINT = 0.27
"""A peak that falls by under this share of what nearby examples do has to look like them."""
LOCAL_FALL = 1.0
"""How far the nearest examples, and not all of them, say what fall is enough: from 0 to 1."""

# Chains
SHORTEST = 0.4
"""The shortest instance."""
PASS_MARK = 0.3
"""A cut with a lower gain is only made to keep the rhythm."""
TEMPO = 0.5
"""The cost of an instance's length, for each squared log ratio to the period."""
HURRIED = 2.0
"""A short instance costs this many times more, since one is more easily held up than hurried."""
BREAK = 0.5
"""The cost of a stretch of any length without cuts."""
PATTERN_PASS_MARK = 0.45
"""The pass mark for a match of the pattern. The noise in a pause matches a little."""
PATTERN_WEIGHT = 2.5
"""How much more such a match counts against those costs than a peak does, since gestures keep no time."""

# The ends of a bout
WHOLE = 0.9
"""A stretch beyond the last cut is one more repetition if it has this share of the usual likeness."""
CLEAR_GAIN = 0.8
"""The gain of the cut that closes it. A last cut with less is dropped if its instance is no repetition."""
AT_REST = 0.03
"""The body rests beside a cut while it stays within this share of an instance's radius."""
LONG_REST = 0.2
"""Cuts that usually follow a longer rest are onsets, and no cut closes the last movement."""

# Which convention the examples follow
AIM = 0.015
"""How far a cut placed by hand is off."""
STRAY = 0.05
"""How often such a cut follows no rule at all."""
PATTERN_PRIOR = 6.0
"""The log odds of a pattern against one extremum, for cuts that did not snap to it."""
UNSTEADY = 0.01
"""Those odds count twice above this much noise for the movement's size, as depth cameras have."""
SNAPPED_SHARE = 2 / 3
"""Another signal's extrema are considered if more than this share of the examples lies exactly on them."""
SURE_BY_GAIN = 5.0
SURE_BY_LENGTH = 2.0
SURE_OFFSET = 1.0
"""The log odds that a cut is right: the first for its gain, less the second for an odd length, less this."""
SAME_ACTION = 0.8
"""Another take of the same action is this like the examples. Below it, cuts are less sure in proportion."""

# With no examples
SHAPE_SMOOTHING = 1 / 16
"""Strokes shorter than this are no part of an instance's shape."""
ALIKE_SHARE = 0.25
"""An instance has to be like this share of the others, so that they may alternate or slowly turn."""
SIZE_WEIGHT = 0.5
"""How much an odd size counts against an instance, beside an odd length."""
UNLIKE = 0.25
"""An instance with under this share of the usual likeness is no repetition."""
LONGEST_EXPLAINED = 1.3
"""The rest of a longer instance is a break, which a way does not explain."""
SECOND_PEAK = 0.6
TWICE = 1.5
"""A period is also cut in two if that gives this many times the peaks with that share of the usual fall."""
LONGER = 1.0
"""A rhythm twice as slow is 2 to this power times as likely, since people prefer whole actions to strokes."""
LOW_POINTS = 2.0
"""People cut at minima this many times as often as at maxima, and as much again if they are of height."""
SWING = 0.25
"""A coordinate that swings half as far is cut on 2 to this power times less often."""
FIRST = 0.2
"""The power to which those habits count for the first way listed, which the movement decides."""
FROM_REST = 0.3
"""The merit that a way loses if its first and last cuts are not where the movement starts and ends."""
BETWEEN_STROKES = 0.8
"""The merit that a way loses if it cuts amid a run of quicker strokes."""
OVERLAP_POWER = 2.0
"""A listed way serves someone who wants another by the share of cuts in common, to this power."""
FIRST_WANTED = 0.7
"""How often the first way listed is the one that a person wants. No cut of it is surer than that."""
OTHER_WANTED = 0.3
"""The same for each of the other ways."""

# Movements between rests
REGULAR = 0.75
FEWEST_REGULAR = 5
"""So many instances with that mean score plainly repeat."""
SCENE = 1.75
"""Without such repetitions, this many movements for each instance make a scene."""
FEWEST_ALIKE = 3
"""Fewer instances resemble each other by chance."""
ONE_EACH = 1.4
"""Each instance is one movement if their numbers are within this factor."""
SPEED_SECONDS = 0.03
"""Speed is smoothed over this time."""
REST_SECONDS = 0.2
"""The shortest rest."""
MOVING = 0.3
RESTING = 0.1
"""Shares of the usual speed: a movement has to reach the first, and lasts while above the second."""
ABOVE_FLOOR = 2.5
"""Noise keeps the speed at rest above zero, so a movement is also this many times faster than the calmest."""
LEVEL_SHARE = 0.02
LEVEL_NOISES = 6.0
"""A series keeps its level within that share of the movement's range, or this many times its noise."""

# Dynamic instants
INSTANT_SECONDS = 0.02
"""Speed is smoothed over this time."""
PRIMITIVE_SECONDS = 0.08
"""The shortest primitive."""
LEAST_DIP = 0.12
"""Speed has to dip by this share of the peaks on either side."""

# Proposals beside each other
SAME_CUT = 0.1
SAME_WAY = 0.85
"""Two ways are one if this share of their cuts lies within that length of each other."""
REJECTED = 0.15
"""No cut is proposed this near a rejected one."""
ROOM = 0.5
"""Nor this near one that is there, nor within an instance that is longer than usual by less."""

# Limits on the work, and on the list
MOST_PATTERNS = 12
"""More examples than this add time and little else."""
SAME_PERIOD = 0.25
"""Of periods within this log ratio, only the strongest is tried."""
MOST_PERIODS = 3
MOST_SIGNALS_UNAIDED = 4
MOST_WAYS_UNAIDED = 5
MOST_WAYS_TAUGHT = 4
MOST_PROPOSALS = 7
