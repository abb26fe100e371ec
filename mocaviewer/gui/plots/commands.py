"""Commands about the plots."""

from mocaviewer.gui.command import Command, has_markers

# fmt: off
COMMANDS = (
    Command("zoom_in", "View", 10, "Zoom In", "plots.handlers:zoom", ("+", "=", "Ctrl+="), (0.5,),
            icon="zoom-in"),
    Command("zoom_out", "View", 10, "Zoom Out", "plots.handlers:zoom", ("-", "Ctrl+-"), (2.0,),
            icon="zoom-out"),
    Command("zoom_all", "View", 10, "Show the Range, or Everything", "plots.handlers:zoom_to_fit", ("Z",),
            icon="zoom-all"),
    Command("speed", "View", 20, "Plot the Speed", "plots.handlers:refresh", ("V",), needs=has_markers,
            remembered=False),
    Command("follow", "View", 20, "Follow the Playhead", "plots.handlers:refresh", ("F",), remembered=True),
    Command("axis_in_samples", "View", 20, "Time Axis in Samples", "plots.handlers:refresh",
            remembered=False),
    Command("choose_channel", "View", 20, "Plot an Analog or Model Channel…", "plots.handlers:choose_channel",
            needs=lambda window: bool(window.session.current and window.session.recording.channels)),
)
# fmt: on
