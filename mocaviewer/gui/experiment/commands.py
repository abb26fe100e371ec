"""Commands of the similarity experiment."""

from mocaviewer.gui.command import Command, always, has_dataset, has_instances

PLACES = ("A", "B", "Target")

# fmt: off
COMMANDS = (
    *(Command(f"use_as_{name.lower()}", "Experiment", 10, f"Use This Instance as {name}",
              "experiment.triplet:pick", (f"Shift+{name[0]}",), (place,), has_instances)
      for place, name in enumerate(PLACES)),
    Command("show_triplet", "Experiment", 10, "Show Three Instances…", "experiment.triplet:choose", ("F5",),
            needs=has_dataset),
    Command("new_design", "Experiment", 20, "New Design…", "experiment.designer:new_design",
            needs=has_dataset),
    Command("open_design", "Experiment", 20, "Open a Design…", "experiment.designer:open_design",
            needs=always),
    Command("run_participant", "Experiment", 30, "Run a Participant…", "experiment.start:ask", needs=always),
    Command("experiment_results", "Experiment", 30, "Results…", "experiment.results:choose", needs=always),
    Command("export_stimuli", "Experiment", 40, "Export the Stimuli…", "experiment.handlers:export",
            needs=always),
    Command("check_timing", "Experiment", 40, "Check a Display's Timing…", "experiment.handlers:check_timing",
            needs=always),
)
# fmt: on
