"""From times to offsets."""

import numpy as np

from lookalike.index.recordings.shelf import Read, Shelf
from lookalike.kernels.pages import PAGE_SAMPLES
from lookalike.kernels.ragged import members_of, starts_of
from lookalike.kernels.tree import Slots


def samples_between(shelf: Shelf, slots: Slots, since: float, until: float, read: Read) -> tuple[Slots, Slots]:
    """For each recording, the start and stop of its samples in that time, inclusive. Without a time axis, none."""
    recordings = shelf.recordings[slots]
    origins, rates, timed = recordings["start"], recordings["rate"], recordings["timed"]
    edges = []
    for time, inclusive in ((since, False), (until, True)):
        # A time that was worked out from an offset must lead back to it, whatever rounding did.
        blur = (1e-15 * (np.abs(origins) + min(abs(time), 1e300)) * rates + 1e-9) * (1 if inclusive else -1)
        place = (time - origins) * rates + blur
        before = np.floor(place) + 1 if inclusive else np.ceil(place)
        edges.append(np.clip(np.nan_to_num(before), 0, recordings["length"]).astype(np.int64))
        if timed.any():
            edges[-1][timed] = _timestamps_before(
                shelf, slots[timed], np.nextafter(time, np.inf) if inclusive else time, read
            )
    return edges[0], edges[1]


def _timestamps_before(shelf: Shelf, slots: Slots, time: float, read: Read) -> Slots:
    """Pages know their first timestamps, so one page of each recording is read."""
    counts, dropped = shelf.pages_a_channel[slots], shelf.dropped_pages[slots]
    owner, number = members_of(counts)
    earlier = shelf.pages.table["time"][(shelf.first_page(slots, 0) + dropped)[owner] + number] < time
    starts = (dropped + np.maximum(np.add.reduceat(earlier.astype(np.int64), starts_of(counts)) - 1, 0)) * PAGE_SAMPLES
    stops = np.minimum(starts + PAGE_SAMPLES, shelf.recordings["length"][slots])
    times = read(shelf.recordings[slots], None, starts, stops)
    return np.asarray(starts + np.add.reduceat((times < time).astype(np.int64), starts_of(stops - starts)))
