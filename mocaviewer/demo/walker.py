"""A synthetic person who walks along X, with Plug-in Gait's markers. Times are in strides."""

from dataclasses import dataclass

import numpy as np

from mocaviewer.demo.arm import joint
from mocaviewer.model import Floats

STANCE = 0.62
"""The share of a stride for which a foot is on the ground."""
FOOT_LENGTH = 240.0
FOOT_APART = 75.0

_THIGH, _SHANK, _HIP_HEIGHT = 440.0, 430.0, 905.0
# The foot's pitch in degrees, toes up, through a stride that starts with its strike.
_PITCH_AT = (-0.03, 0.09, 0.34, 0.53, 0.69, 0.86, 0.97, 1.09)
_PITCH = (22.0, 0.0, 0.0, -14.0, -68.0, -12.0, 22.0, 0.0)
# The foot gathers speed a little before it leaves the ground, and has lost it a little after it strikes.
_TRAVEL_FROM, _TRAVEL_TO = 0.61, 1.0
_CLEARANCE = 30.0
_UNEVEN_SIDES, _UNEVEN_STRIDES, _STRIDES_PER_WAVE = 7.0, 6.0, 2.7
# Forward, outward and up: on the foot from the back of its sole, and on the trunk from between the hips.
_ON_FOOT = {"HEE": (-15, 0, 40), "TOE": (180, 0, 40), "ANK": (50, 35, 75)}
_ON_TRUNK = {
    "ASI": (70, 120, 80),
    "PSI": (-100, 45, 100),
    "SHO": (-10, 185, 540),
    "FHD": (85, 60, 750),
    "BHD": (-70, 60, 740),
}
_ON_MIDLINE = {"C7": (-70, 0, 580), "CLAV": (50, 0, 520), "STRN": (95, 0, 360), "T10": (-115, 0, 330)}


@dataclass(frozen=True)
class Walker:
    """At time 0 the left heel strikes at X = 0, and at 0.5 the right heel half a `stride` further."""

    stride: float = 1250.0

    def markers(self, time: Floats) -> dict[str, Floats]:
        """(samples, 3) millimetres for each marker."""
        sway = 18 * np.sin(2 * np.pi * time)
        height = _HIP_HEIGHT - 18 * np.cos(4 * np.pi * (time - 0.04))
        # Nobody walks evenly: the pelvis dips more over the right leg, and differently from stride to stride.
        height -= _UNEVEN_SIDES * (1 - np.sin(2 * np.pi * time))
        height -= _UNEVEN_STRIDES * (1 - np.sin(2 * np.pi * time / _STRIDES_PER_WAVE))
        pelvis = np.column_stack([self.stride * (time - 0.22), sway, height])
        markers = {name: pelvis + place for name, place in _ON_MIDLINE.items()}
        for letter, outward, delay in (("L", 1, 0.0), ("R", -1, 0.5)):
            mirror = np.array([1, outward, 1])
            side = {name: pelvis + mirror * place for name, place in _ON_TRUNK.items()}
            for name, place in _ON_FOOT.items():
                on_foot = self._on_foot(time - delay, mirror * place)
                side[name] = on_foot + np.array([self.stride * delay, outward * FOOT_APART, 0])
            side |= _leg(pelvis + mirror * (0, 130, 0), side["ANK"])
            side |= _arm(side["SHO"], time - delay, outward)
            markers |= {letter + name: positions for name, positions in side.items()}
        return markers

    def _on_foot(self, time: Floats, place: Floats) -> Floats:
        """The foot rocks on its heel while the toes are up, and on its toes while the heel is."""
        from scipy.interpolate import PchipInterpolator

        phase = time % 1
        pitch = np.radians(PchipInterpolator(_PITCH_AT, _PITCH)(phase))
        pivot = np.where(pitch < 0, FOOT_LENGTH, 0)
        ahead = place[0] - pivot
        travel = np.clip((phase - _TRAVEL_FROM) / (_TRAVEL_TO - _TRAVEL_FROM), 0, 1)
        swing = np.clip((phase - STANCE) / (1 - STANCE), 0, 1)
        x = self.stride * (np.floor(time) + (1 - np.cos(np.pi * travel)) / 2)
        x += pivot + ahead * np.cos(pitch) - place[2] * np.sin(pitch)
        z = _CLEARANCE * np.sin(np.pi * swing) ** 2 + ahead * np.sin(pitch) + place[2] * np.cos(pitch)
        return np.column_stack([x, np.full(len(x), place[1]), z])


def _leg(hip: Floats, ankle: Floats) -> dict[str, Floats]:
    knee = joint(hip, ankle, _THIGH, _SHANK, np.array([1.0, 0.0, 0.0]))
    return {"THI": (hip + knee) / 2, "KNE": knee, "TIB": (knee + ankle) / 2}


def _arm(shoulder: Floats, time: Floats, outward: int) -> dict[str, Floats]:
    """It swings back as the leg of its side swings forward."""

    def segment(length: float, angle: Floats) -> Floats:
        return length * np.column_stack([np.sin(angle), np.full(len(angle), 0.1 * outward), -np.cos(angle)])

    swing = -0.3 * np.cos(2 * np.pi * time)
    elbow = shoulder + segment(300, swing - 0.05)
    wrist = elbow + segment(255, 1.4 * swing + 0.35)
    return {"ELB": elbow, "WRA": wrist, "FIN": wrist + segment(80, 1.4 * swing + 0.4)}
