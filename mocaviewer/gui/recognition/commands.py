"""Recognition's commands. Their handlers load scikit-learn, so nothing here imports them."""

from mocaviewer.gui.command import Command, has_dataset, has_instances, has_markers

# fmt: off
COMMANDS = (
    Command("suggest_labels", "Propose", 10, "Suggest Labels", "recognition.suggesting:suggest", ("Shift+P",),
            needs=has_markers),
    Command("find_similar", "Analyse", 50, "Find Similar", "recognition.similar:show", ("Ctrl+Shift+F",),
            needs=lambda window: has_markers(window) and has_instances(window)),
    Command("recognize", "Analyse", 50, "Recognise Actions…", "recognition.results:show", needs=has_dataset),
)
# fmt: on
