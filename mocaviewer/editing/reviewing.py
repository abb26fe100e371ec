"""Accept and reject proposals, for a tier of any kind."""

from collections.abc import Collection

from mocaviewer.editing import selecting
from mocaviewer.editing.editor import Editor, Outcome
from mocaviewer.editing.review import Rejection, Review, accepting, rejected_items, without_relabelling
from mocaviewer.editing.tier_edits import Item, items_of, start_of
from mocaviewer.model.annotation import Tier
from mocaviewer.proposals import Proposal
from mocaviewer.wording import counted


def begin(editor: Editor, *, learns: bool = False) -> Review:
    """Begin a review for the active tier. Its proposals come with `take`."""
    editor.review = Review(editor.editable_tier(), learns)
    editor.refresh()
    return editor.review


def take(editor: Editor, proposals: list[Proposal], asked_for: Tier, *, new_data: bool = False) -> Outcome:
    """Show what a proposer answered. If the selected proposal is gone, the one in its place is selected."""
    if editor.review is None:
        return Outcome()
    was_selected = editor.selected_proposals
    editor.review.take(proposals, asked_for, new_data=new_data)
    editor.refresh()
    come_back = editor.review.come_back
    if come_back is not None and come_back[0] is asked_for:
        editor.review.come_back = None
        return go_on(editor, come_back[1] - 1)
    if not was_selected or editor.selected_proposals:
        return Outcome()
    place = start_of(was_selected[0])
    earlier = [start for start in map(start_of, items_of(editor.tier)) if start < place]
    return go_on(editor, max(earlier, default=-1))


def choose(editor: Editor, position: int) -> Outcome:
    """Look at another of the ways, from its first proposal."""
    if editor.review is None or not editor.review.proposals:
        return Outcome()
    editor.review.chosen = position % len(editor.review.proposals)
    editor.refresh()
    return go_on(editor, -1)


def go_on(editor: Editor, after: int) -> Outcome:
    """Select the first open proposal after a sample, starting over at the first of all."""
    if not editor.suggestions:
        editor.select()
        return Outcome("No proposals are left. Ctrl+S saves.")
    later = [each for each in editor.suggestions if each.sample > after]
    following = (later or editor.suggestions)[0]
    editor.select([following.item], editor.reviewed)
    return Outcome(go_to=following.sample)


def come_back_to(editor: Editor, sample: int) -> Outcome:
    """Select the proposal at a sample whose label was undone, now and when the proposer has answered anew."""
    assert editor.review is not None and editor.reviewed is not None
    editor.review.come_back = editor.tiers[editor.reviewed], sample
    return go_on(editor, sample - 1)


def accept(editor: Editor, items: Collection[Item]) -> None:
    if items and editor.reviewed:
        tier = accepting(editor.tiers[editor.reviewed], items)
        editor.change(f"Accept {counted(len(items), 'Proposal')}", tier, editor.selected)


def accept_and_go_on(editor: Editor, playhead: int) -> Outcome:
    """Outside a review, this only steps to the next item."""
    if editor.review is None:
        return selecting.step(editor, playhead, 1)
    last = max(map(start_of, editor.selected), default=playhead - 1)
    accept(editor, editor.selected_proposals)
    return go_on(editor, last)


def accept_all(editor: Editor) -> Outcome:
    """All of them, or those in the selected range. None may replace a label that is there."""
    if editor.reviewed is None:
        return Outcome()
    first, last = editor.span or (0, editor.recording.sample_count)
    wanted = [each.item for each in editor.suggestions if first <= each.sample <= last]
    harmless = without_relabelling(editor.tiers[editor.reviewed], wanted)
    accept(editor, harmless)
    selecting.deselect(editor)
    done = f"Accepted {counted(len(harmless), 'proposal')}."
    if len(harmless) < len(wanted):
        return Outcome(f"{done} The rest would replace labels; Enter accepts those one at a time.")
    return Outcome(f"{done} Alt+→ steps through them; Ctrl+S saves.")


def least_certain(editor: Editor) -> Outcome:
    """Go to the least certain proposal or, from the one gone to last time, to the next less doubtful."""
    review = editor.review
    ranked = [each.item for each in sorted(editor.suggestions, key=lambda each: each.confidence)]
    if review is None or not ranked:
        return Outcome()
    position = 0
    if review.last_doubted in editor.selected and review.last_doubted in ranked:
        position = (ranked.index(review.last_doubted) + 1) % len(ranked)
    review.last_doubted = ranked[position]
    editor.select([ranked[position]], editor.reviewed)
    return Outcome(go_to=start_of(ranked[position]))


def reject(editor: Editor, items: Collection[Item], *, undoable: bool = True) -> None:
    if not items:
        return
    undoable_in = None
    if undoable:
        undoable_in = editor.recording.annotation
    editor.rejections.append(Rejection(editor.active.name, frozenset(items), undoable_in))
    editor.undone_rejections.clear()
    editor.refresh()


def rejected(editor: Editor) -> list[Item]:
    """What was rejected for the tier under review, or else for the active one."""
    return rejected_items(editor.rejections, editor.tiers[editor.reviewed or editor.active])


def can_take_back_rejection(editor: Editor) -> bool:
    if editor.review is None or not editor.rejections:
        return False
    return editor.rejections[-1].undoable_in is editor.recording.annotation


def take_back_rejection(editor: Editor) -> Outcome:
    rejection = editor.rejections.pop()
    editor.undone_rejections.append(rejection)
    editor.refresh()
    return go_on(editor, min(map(start_of, rejection.items)) - 1)


def can_reject_again(editor: Editor) -> bool:
    if editor.review is None or not editor.undone_rejections:
        return False
    return editor.undone_rejections[-1].undoable_in is editor.recording.annotation


def reject_again(editor: Editor) -> Outcome:
    rejection = editor.undone_rejections.pop()
    editor.rejections.append(rejection)
    editor.refresh()
    return go_on(editor, max(map(start_of, rejection.items)))


def forget_rejections(editor: Editor) -> Outcome:
    count = len(rejected(editor))
    name = (editor.reviewed or editor.active).name
    editor.rejections[:] = [each for each in editor.rejections if each.tier != name]
    editor.refresh()
    return Outcome(f"Forgot {counted(count, 'rejection')}.")


def dismiss(editor: Editor) -> Outcome:
    """End the review. Proposals from examples then wait to be asked for."""
    if editor.review and editor.review.from_examples:
        editor.unwanted = editor.reviewed
    editor.review = None
    editor.refresh()
    return Outcome()


def start_over(editor: Editor) -> None:
    """After the active tier was cleared, nothing that was said about its proposals holds any more."""
    if editor.reviewed == editor.active:
        editor.review = None
    if editor.review is None:
        forget_rejections(editor)
    editor.unwanted = None
