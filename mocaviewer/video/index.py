"""Which packet holds each frame, when it is shown, and where decoding it has to start."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from mocaviewer.model.arrays import Floats, Ints
from mocaviewer.video.packets import MISSING, PacketReader

_ROUNDING_SECONDS = 0.002
_LONG_GROUP_FRAMES = 20


def second_fields(reader: PacketReader) -> list[int]:
    """The packets that only finish a frame, in H.264 that codes fields one by one as camcorders do.

    They follow a packet that lasts half a frame.
    """
    table = reader.table
    rate = reader.codec.framerate
    tick = reader.stream.time_base
    if reader.codec.name != "h264" or not rate or not tick:
        return []
    # Containers get either the durations or the timestamps of fields wrong.
    lengths = np.array([table["duration"][:-1], np.diff(table["pts"].astype(float))]) * float(tick * rate)
    is_field = (np.abs(lengths - 0.5) < 0.1).any(axis=0)
    keys = table["key"].tolist()
    seconds: list[int] = []
    for packet in np.flatnonzero(is_field).tolist():
        is_second = seconds[-1:] == [packet]
        # A keyframe starts the pairing afresh, in case a field was lost.
        before_keyframe = keys[packet + 1] and not keys[packet]
        if not is_second and not before_keyframe:
            seconds.append(packet + 1)
    return seconds


def stamps_give_order(reader: PacketReader, ignored: Sequence[int] = ()) -> bool:
    """Whether sorting packets by timestamp puts them in the order in which they are shown."""
    pts, dts = (np.delete(reader.table[column], list(ignored)) for column in ("pts", "dts"))
    restarts = (np.diff(dts[dts != MISSING]) < 0).any()
    if restarts or (pts == MISSING).any() or not np.diff(np.sort(pts)).all():
        return False
    # These containers store no presentation times, and copying out of one does not add them.
    invented = reader.container.format.name in ("avi", "asf") or (pts == dts).all()
    return not (invented and reader.codec.has_b_frames)


class FrameIndex:
    """Frames count in presentation order, packets in file order; a group runs from key to key.

    Where timestamps do not give the order, a group is `unsettled` until the decoder has shown it.
    `hidden` packets and `second_fields` are decoded, but are no frames.
    """

    def __init__(
        self, reader: PacketReader, hidden: Sequence[int] = (), second_fields: Sequence[int] = ()
    ) -> None:
        table = reader.table
        self.second_fields = second_fields
        starts_frame = np.ones(len(table), bool)
        starts_frame[list(second_fields)] = False
        self.keys: list[int] = np.flatnonzero(table["key"] & starts_frame).tolist() or [0]
        shown = starts_frame & ~table["discard"]
        shown[: self.keys[0]] = shown[list(hidden)] = False
        shown[-1] &= not table["corrupt"][-1]
        self.packet_of = np.flatnonzero(shown)
        self.ordered = stamps_give_order(reader, second_fields)
        if self.ordered:
            self.packet_of = self.packet_of[np.argsort(table["pts"][self.packet_of])]
        self.frame_of = np.full(len(table), -1)
        self.frame_of[self.packet_of] = np.arange(len(self))
        self.unsettled: set[int] = set()
        if not self.ordered and reader.codec.has_b_frames:
            self.unsettled = set(range(len(self.keys)))
        self._key_frames: list[int] = sorted({0, *np.maximum(self.frame_of[self.keys], 0).tolist()})
        self.times = self._times(reader)
        self.times.flags.writeable = False
        self.fps = self._fps(reader)
        self.note = self._shortfall(reader)

    def __len__(self) -> int:
        return len(self.packet_of)

    def _stamp_columns(self) -> tuple[str, str]:
        """The packet table's two kinds of timestamp, the more trusted first."""
        if self.ordered:
            return "pts", "dts"
        return "dts", "pts"

    def _times(self, reader: PacketReader) -> Floats:
        """By the first kind of timestamp that rises throughout, or else by the stated rate."""
        for column in self._stamp_columns():
            stamps = reader.table[column][self.packet_of]
            if len(stamps) and (stamps != MISSING).all() and (np.diff(stamps) > 0).all():
                tick = reader.stream.time_base
                assert tick
                return (stamps - stamps[0]).astype(float) * tick.numerator / tick.denominator
        return np.arange(len(self)) / _stated_rate(reader)

    def _fps(self, reader: PacketReader) -> float:
        stated = _stated_rate(reader)
        if len(self) < 2:
            return stated
        # The stated rate is the more exact when timestamps are rounded to milliseconds.
        span = float(self.times[-1])
        steps = len(self) - 1
        if abs(steps / stated - span) < _ROUNDING_SECONDS:
            return stated
        return steps / span

    def _shortfall(self, reader: PacketReader) -> str:
        """A sentence if the video ends before its header says, or on a damaged packet; else ""."""
        if not len(self):
            return ""
        table = reader.table
        tick = reader.stream.time_base or 0
        last_frame_seconds = float(table["duration"][self.packet_of[-1]] * tick)
        end = self.times[-1] + max(last_frame_seconds, 1 / self.fps)

        # Packets that are read but not shown count towards the declared length too.
        stamps = table[self._stamp_columns()[0]]
        stamps = stamps[stamps != MISSING]
        unshown = 0.0
        if len(stamps):
            unshown = max(float(np.ptp(stamps) * tick) - self.times[-1], 0)

        declared = reader.declared_seconds()
        note = f"The file is cut short or damaged: it ends after frame {len(self)}, at {end:.2f} s"
        if declared - end - unshown > 1.5 / self.fps:
            return f"{note} of {declared:.2f} s."
        if table["corrupt"][-1]:
            return f"{note}."
        return ""

    @property
    def group_length(self) -> float:
        """The mean number of frames from one keyframe to the next."""
        return len(self) / len(self._key_frames)

    @property
    def long_groups(self) -> bool:
        """Whether keyframes are so rare that a seek is too slow to follow the mouse."""
        return self.group_length > _LONG_GROUP_FRAMES

    def stretch(self, frame: int) -> range:
        """The frames from the keyframe at or before this one up to the next."""
        after = bisect_right(self._key_frames, frame)
        start = self._key_frames[after - 1]
        if after == len(self._key_frames):
            return range(start, len(self))
        return range(start, self._key_frames[after])

    def group_of(self, frame: int) -> int:
        return bisect_right(self.keys, int(self.packet_of[frame])) - 1

    def entry_group(self, frame: int) -> int:
        """The group to start decoding at: the one before, for a frame shown ahead of its keyframe."""
        group = self.group_of(frame)
        if frame < self.frame_of[self.keys[group]]:
            return max(group - 1, 0)
        return group

    def packets_in(self, group: int) -> range:
        if group + 1 == len(self.keys):
            return range(self.keys[group], len(self.frame_of))
        return range(self.keys[group], self.keys[group + 1])

    def settle(self, group: int, decoded: Sequence[int]) -> None:
        """Take the order of a group from the order in which its packets came out of the decoder."""
        own = self.packets_in(group)
        shown = [packet for packet in dict.fromkeys(decoded) if packet in own and self.frame_of[packet] >= 0]
        packets: Ints = np.array(shown, int)
        frames = np.sort(self.frame_of[packets])
        self.packet_of[frames] = packets
        self.frame_of[packets] = frames
        self.unsettled.remove(group)


def _stated_rate(reader: PacketReader) -> float:
    return float(reader.stream.guessed_rate or reader.stream.average_rate or 25)
