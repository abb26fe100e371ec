"""Decodes exactly the frame asked for, a packet at a time, so that the caller can change its mind."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType

from mocaviewer.errors import FileError
from mocaviewer.progress import Progress, no_progress
from mocaviewer.video.geometry import Geometry
from mocaviewer.video.images import ImageReader
from mocaviewer.video.index import FrameIndex, second_fields
from mocaviewer.video.packets import PacketReader

# HEVC is not here: pictures that it calls non-reference may be needed by a higher temporal layer.
_CAN_SKIP = ("h264", "mpeg2video")
# H.264 and HEVC hold back at most 16 frames to put them in order.
_MAX_REORDER = 17
_MOST_STRETCH = 4
_NOT_CODED_BYTES = 19  # an MPEG-4 packet this small only says "the same picture again"


class UndecodableFrame(FileError):
    def __init__(self, path: Path, frame: int) -> None:
        super().__init__(path, f"frame {frame + 1} is damaged and cannot be decoded")


def _geometry_of(picture: av.VideoFrame, stream: av.VideoStream) -> Geometry:
    mirrored = False
    display = picture.side_data.get("DISPLAYMATRIX")
    if display:
        matrix = np.frombuffer(bytes(display), np.int32).reshape(3, 3)
        mirrored = bool(np.linalg.det(matrix[:2, :2]) < 0)
    aspect = float(stream.sample_aspect_ratio or 1)
    # Scaling leaves ratios such as 1280:1281 behind, which are not worth resampling for.
    if abs(aspect - 1) < 0.005 or not 1 / _MOST_STRETCH <= aspect <= _MOST_STRETCH:
        aspect = 1.0
    return Geometry((picture.width, picture.height), round(picture.rotation / 90) % 4, mirrored, aspect)


class Decoder:
    """Belongs to one thread. Its pictures are as stored; `geometry` says how to show them."""

    def __init__(self, path: Path, *, threads: int, progress: Progress = no_progress) -> None:
        self.path = path
        read: type[PacketReader] = PacketReader
        if path.is_dir():
            read = ImageReader
        self.reader = read(path, threads, progress)
        self._packets: Iterator[av.Packet] | None = None
        self._settling: tuple[int, Iterator[None]] | None = None
        self._ready: dict[int, av.VideoFrame] = {}
        self._lost: set[int] = set()
        self._missing = range(-1, -1)  # frames that did not come out at the first try
        self._gradual_groups: set[int] = set()  # their keyframes only begin to refresh the picture
        try:
            self._probe()
        except BaseException:
            self.close()
            raise

    def _probe(self) -> None:
        """Decode the first picture, for its shape and to learn which frames the video starts with."""
        if not len(self.reader.table):
            raise FileError(self.path, "holds no frames")
        self.index = FrameIndex(self.reader)
        if not len(self.index):
            raise FileError(self.path, "holds no frames")
        key = self.index.keys[0]
        first, decoded = self._first_pictures()
        if first is None:
            raise FileError(self.path, "holds no frame that can be decoded")
        self.geometry = _geometry_of(first, self.reader.stream)
        self.frame_bytes = sum(plane.buffer_size for plane in first.planes)

        if first.interlaced_frame:
            fields = second_fields(self.reader)
            # A packet that gave a picture is no second field, however short it is said to be.
            if fields and set(fields).isdisjoint(decoded):
                self.index = FrameIndex(self.reader, second_fields=fields)
                self._stop()
        codec = self.reader.codec
        self._skips = self.index.ordered and codec.name in _CAN_SKIP and not first.interlaced_frame
        self._packet_is_frame = not (codec.has_b_frames or first.interlaced_frame)

        orphans = self._orphans(key, first, decoded)
        if orphans or self.index.unsettled:
            self.index = FrameIndex(self.reader, orphans, self.index.second_fields)
            self._stop()

    def _orphans(self, key: int, first: av.VideoFrame, decoded: list[int]) -> list[int]:
        """The opening packets that refer to what is gone, in a video that was cut out of a longer one.

        `key` is the first keyframe's packet, and the rest is what `_first_pictures` returned.
        """
        index = self.index
        if index.unsettled:
            if key not in decoded or first.interlaced_frame:
                return []
            following = min((packet for packet in decoded if packet > key), default=0)
            return list(range(key + 1, following))
        if first.pts != key:
            return []
        shown_before: list[int] = index.packet_of[: max(index.frame_of[key], 0)].tolist()
        return shown_before

    def _first_pictures(self) -> tuple[av.VideoFrame | None, list[int]]:
        """The first picture, and the packets of as many as it takes to learn how frames are stored."""
        self._start(0)
        first = None
        decoded = []
        while self._packets:
            for picture in self._feed():
                if first is None:
                    first = picture
                if picture.pts is not None:
                    decoded.append(picture.pts)
                self._collect(picture, 0)
            if first is None:
                continue
            needs_more = self.index.unsettled or first.interlaced_frame
            if not needs_more or len(decoded) > _MAX_REORDER:
                break
        return first, decoded

    def _stop(self) -> None:
        self._packets = self._settling = None
        self._ready.clear()

    def _start(self, group: int) -> None:
        self._stop()
        self._first_group = group
        self._next_packet = self.index.keys[group]
        self._packets = self.reader.read_from(self._next_packet)
        self._saw_intra = False
        self._floor = 0  # frames below this have gone by
        self._latest: tuple[int, av.VideoFrame] | None = None

    def _feed(self, skip_below: int = 0) -> list[av.VideoFrame]:
        """Decode the next packet, or after the last one, what the decoder still holds."""
        assert self._packets
        packets = self._packets
        # It stays None if the packets end here, or if reading them fails.
        self._packets = None
        packet = next(packets, None)
        self.reader.codec.skip_frame = "DEFAULT"
        if packet is not None:
            frame = int(self.index.frame_of[self._next_packet])
            self._packets = packets
            self._next_packet += 1
            if 0 <= frame < skip_below:
                self._floor = max(self._floor, frame + 1)
                self.reader.codec.skip_frame = "NONREF"
        try:
            return self.reader.decode(packet)
        except av.FFmpegError:
            return []

    def _collect(self, picture: av.VideoFrame, target: int) -> None:
        """Note a picture that has come out, and keep it if it is the target or comes after."""
        if picture.pict_type not in (PictureType.P, PictureType.B):
            self._saw_intra = True
        if picture.pts is None:
            return
        frame = int(self.index.frame_of[picture.pts])
        if frame < 0:
            return
        self._repeat_latest(target, frame)
        self._latest = frame, picture
        self._floor = max(self._floor, frame + 1)
        if frame >= target:
            self._ready[frame] = picture

    def _repeat_latest(self, start: int, stop: int) -> None:
        """Some packets rightly give no picture of their own: a repeat, or a frame's second field."""
        if self._latest is None:
            return
        latest, picture = self._latest
        for frame in range(max(start, latest + 1), stop):
            size = self.reader.table["size"][self.index.packet_of[frame]]
            repeat = self.reader.codec.name == "mpeg4" and size <= _NOT_CODED_BYTES
            if repeat or (picture.interlaced_frame and frame == latest + 1):
                self._ready[frame] = picture

    def _settle(self, group: int) -> Iterator[None]:
        """Learn the order of a group's frames by decoding it. It yields after each packet."""
        own = self.index.packets_in(group)
        starts = []
        if len(own) > 1:
            starts = [group, group - 1]
        decoded: list[int] = []
        for start in starts:
            decoded = []
            # Starting forgets what was under way, which here is this very work.
            settling = self._settling
            self._start(start)
            self._settling = settling
            assert self._packets
            self._packets = islice(self._packets, own.stop - self._next_packet)
            while self._packets:
                decoded += (picture.pts for picture in self._feed() if picture.pts is not None)
                yield
            # Frames shown ahead of their keyframe come out only after the group before.
            if group == 0 or own[1] in decoded:
                break
        self.index.settle(group, decoded)
        self._stop()

    def _entry(self, target: int) -> int:
        """The group to start decoding at: one earlier where its own has proved not to be enough."""
        group = self.index.entry_group(target)
        if group in self._gradual_groups or target == self._missing.start:
            return max(group - 1, 0)
        return group

    def _continues_to(self, target: int, entry: int) -> bool:
        """Whether going on from here reaches a frame, and no later than starting at the group `entry`."""
        return (
            self._packets is not None
            and self._settling is None
            and self._first_group <= entry
            and self.index.keys[entry] <= self._next_packet
            and self._floor <= target
        )

    def packets_to(self, target: int) -> int:
        """About how many packets lie between here and a frame."""
        entry = self._entry(target)
        start = self.index.keys[entry]
        if self._continues_to(target, entry):
            start = self._next_packet
        return max(int(self.index.packet_of[target]) - start, 0) + 1

    def advance(self, target: int, *, alone: bool = False) -> av.VideoFrame | None:
        """Do one packet's work towards a frame, and return the frame if that was enough."""
        index = self.index
        if target in self._ready:
            self._ready = {frame: picture for frame, picture in self._ready.items() if frame >= target}
            return self._ready[target]
        if target in self._lost:
            raise UndecodableFrame(self.path, target)
        group = index.group_of(target)
        if group in index.unsettled:
            if self._settling is None or self._settling[0] != group:
                self._settling = group, self._settle(group)
            next(self._settling[1], None)
            return None
        entry = self._entry(target)
        if not self._continues_to(target, entry):
            self._start(entry)
        self._decode_towards(target, alone and self._packet_is_frame)
        # A neighbouring group that is unsettled may number its frames wrongly.
        for frame in list(self._ready):
            if index.group_of(frame) in index.unsettled:
                del self._ready[frame]
        if target not in self._ready:
            if self._packets is None or self._floor > target:
                self._missed(target)
        elif not self._saw_intra and 0 < self._first_group == index.entry_group(target):
            self._gradual_groups.add(self._first_group)
            self._stop()
        return self._ready.get(target)

    def _decode_towards(self, target: int, alone: bool) -> None:
        self._ready.clear()
        if (alone or target == self._missing.start) and self._next_packet > self.index.packet_of[target]:
            # The target's packet is in. Ending the input makes the decoder give up what it holds.
            self._packets = iter(())
        skip_below = 0
        if self._skips:
            skip_below = target
        for picture in self._feed(skip_below):
            self._collect(picture, target)
        if self._packets is None:
            self._repeat_latest(target, target + 1)

    def _missed(self, target: int) -> None:
        """Try once more, starting a group earlier and stopping short of any damage further on."""
        if target == self._missing.start:
            self._lost.update(self._missing)
        else:
            stop = min([*self._ready, self.index.stretch(target).stop])
            self._missing = range(target, max(stop, target + 1))
        self._stop()

    def decode(self, target: int, *, alone: bool = False) -> av.VideoFrame:
        """`alone` says that the next frames are not wanted, so the threads need not start on them."""
        picture = None
        while picture is None:
            picture = self.advance(target, alone=alone)
        return picture

    def close(self) -> None:
        self._stop()
        self._latest = None
        self.reader.close()
