"""Follow a person's cuts: let them choose between extrema and their pattern, and chain the rest."""

from collections.abc import Sequence

import numpy as np

from mocaviewer.model import Floats, Ints, Recording
from mocaviewer.progress import Progress
from mocaviewer.proposals import tuning
from mocaviewer.proposals.bouts import with_tidy_ends
from mocaviewer.proposals.chain import Candidates, best_chain
from mocaviewer.proposals.choice import signals_to_watch
from mocaviewer.proposals.conventions import Extremum, extrema_of, proposal_from, size_of
from mocaviewer.proposals.explanations import explanations_of
from mocaviewer.proposals.hints import Feedback, Hints
from mocaviewer.proposals.motion import FEWEST_SAMPLES, Motion, motion_of
from mocaviewer.proposals.pattern import Grid, tops_of
from mocaviewer.proposals.proposal import Proposal
from mocaviewer.proposals.spacing import periods_meant
from mocaviewer.proposals.template import REJECTED_LIKENESS, Template
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.peaks import distance_to_nearest
from mocaviewer.signals.sources import own_signals


def propose_from_examples(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """Ways to cut as the examples are cut, best first."""
    motions = [motion_of(rec, signal, progress=progress) for signal in signals_to_learn(rec, hints, progress)]
    motions = [motion for motion in motions if not motion.missing.all()]
    if not motions or rec.sample_count < FEWEST_SAMPLES:
        return []
    feedback = Feedback(hints.examples, hints.rejected)
    proposals: list[Proposal] = []
    for period in periods_meant(feedback, motions[0]):
        template = Template(motions, hints.examples, period)
        ways = follow(template, motions, period, feedback, "as at the examples")
        if not proposals:
            proposals = ways
        elif ways:
            # The examples may have skipped some repetitions, or may ask for groups of them.
            proposals[:1] = [_in_groups(ways[0], hints.examples, period) or proposals[0], ways[0]]
    return proposals


def _in_groups(each: Proposal, examples: Ints, period: float) -> Proposal | None:
    """Of a way that cuts `each` repetition, every second or third cut, if that is what the examples are.

    Where the repetitions between the examples look just like them, only counting tells which to cut.
    """
    is_example = np.isin(each.cuts, examples)
    places = np.flatnonzero(is_example)
    if len(places) < 2:
        return None
    between = slice(places[0], places[-1])
    skipped = each.confidence[between][~is_example[between]]
    if not len(skipped) or skipped.min() < tuning.JUST_LIKE:
        return None
    # A repetition that was missed or rejected counts too.
    numbers = np.append(0, np.maximum(1, np.round(np.diff(each.cuts) / period)).cumsum())
    sizes = np.diff(numbers[places])
    size = np.median(sizes)
    if size < 2 or np.mean(sizes == size) <= 0.5:
        return None
    latest_example = places[np.maximum(0, np.cumsum(is_example) - 1)]
    is_in_step = (numbers - numbers[latest_example]) % size == 0
    return each.keeping(is_in_step)


def signals_to_learn(rec: Recording, hints: Hints, progress: Progress) -> list[SignalEntry]:
    """The chosen signal alone; else the one that would be watched, and then all others that are at hand."""
    watched = signals_to_watch(rec, hints, progress)
    # One example cannot show which signals matter.
    if len(hints.examples) < 2:
        return watched[:1]
    if hints.signal or not rec.marker_names:
        return watched
    others = [entry for entry in own_signals(rec).values() if not entry.is_slow]
    return watched + [entry for entry in others if entry.name != watched[0].name]


def follow(
    template: Template, motions: Sequence[Motion], period: float, feedback: Feedback, words: str
) -> list[Proposal]:
    """Ways to cut `motions`, which are the template's own or the same signals of another take, best first."""
    shown = motions[template.shown]
    if size_of(shown, period) <= shown.least_movement:
        return []
    grid = Grid(len(shown), period)
    likeness = template.likeness(motions, grid, feedback.rejected)

    def confidence_in(chain: Candidates) -> Floats:
        """Another action has clear peaks too, so in another take they count only if they look alike."""
        if motions is template.motions or not len(chain.samples):
            return _confidence(chain, period)
        usual = np.median(np.interp(chain.samples, grid.samples, likeness))
        return _confidence(chain, period) * float(np.clip(usual / tuning.SAME_ACTION, tuning.OTHER_WANTED, 1))

    proposals = []
    for explanation in explanations_of(template)[: tuning.MOST_WAYS_TAUGHT]:
        motion = motions[explanation.source]
        extremum = explanation.extremum
        if extremum is None:
            chain = best_chain(Candidates(*tops_of(likeness, grid)), period, feedback, by_pattern=True)
            chain = with_tidy_ends(chain, motion, period, feedback)
            confidence = confidence_in(chain)
            title = f"{motion.name} {words}"
            proposals.append(proposal_from(motion, chain.samples, confidence, title, "pattern", None))
            continue

        enough: Floats | float
        if motions is template.motions:
            enough = _enough_fall(extremum, template.examples)
        else:
            extremum = _same_extremum(extremum, motion, period)
            if extremum is None:
                continue
            enough = extremum.usual_fall
        alike = np.interp(extremum.peaks, grid.samples, likeness)
        chain = best_chain(_likely_peaks(extremum, enough, alike), period, feedback)
        chain = with_tidy_ends(chain, motion, period, feedback)
        proposals.append(extremum.proposal(chain.samples, confidence_in(chain)))
    return proposals


def _same_extremum(extremum: Extremum, motion: Motion, period: float) -> Extremum | None:
    for other in extrema_of(motion, period):
        if (other.kind, other.axis) == (extremum.kind, extremum.axis):
            return other
    return None


def _enough_fall(extremum: Extremum, examples: Ints) -> Floats | float:
    """How far each peak has to fall to be as clear as the examples are.

    Near a fainter example less is enough, so that one correction carries on where the movement fades.
    """
    is_at_example = distance_to_nearest(extremum.peaks, examples) <= tuning.NEIGHBOURHOOD * extremum.period
    if not is_at_example.any():
        return extremum.usual_fall
    falls = extremum.falls[is_at_example]
    usual = float(np.median(falls))
    falls = np.minimum(np.maximum(falls, extremum.motion.least_movement), usual)
    nearby: Floats = np.interp(extremum.peaks, extremum.peaks[is_at_example], falls)
    return usual + tuning.LOCAL_FALL * (nearby - usual)


def _likely_peaks(extremum: Extremum, enough: Floats | float, alike: Floats) -> Candidates:
    """The peaks, which gain for falling far `enough` and for being `alike` to the examples."""
    peaks = extremum.candidates(enough)
    gains = (1 - tuning.PATTERN_SHARE) * peaks.gains + tuning.PATTERN_SHARE * np.minimum(alike, 1)
    # Without this, the rest after a bout would hold a cut.
    is_faint = (extremum.falls < tuning.FAINT * enough) & (alike < tuning.PASS_MARK)
    return Candidates(peaks.samples, gains).where(~is_faint & (alike > REJECTED_LIKENESS))


def _confidence(chain: Candidates, period: float) -> Floats:
    """About how often such a cut is right: less so if it is unclear, or follows an unusual instance."""
    lengths = np.diff(chain.samples, prepend=chain.samples[:1] - period)
    oddness = np.minimum(np.abs(np.log(lengths / period)), 1)
    gains = np.minimum(chain.gains, 1)
    log_odds = tuning.SURE_BY_GAIN * gains - tuning.SURE_BY_LENGTH * oddness - tuning.SURE_OFFSET
    confidence: Floats = 1 / (1 + np.exp(-log_odds))
    return confidence
