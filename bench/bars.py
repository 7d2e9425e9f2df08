"""The bars that rows are held to."""

from collections.abc import Callable
from dataclasses import dataclass

from bench.results import RowResult, Timing


@dataclass(frozen=True)
class Bar:
    text: str
    # Takes pixcl's timing and the row; gives None if the run lacks what the bar refers to.
    met: Callable[[Timing, RowResult], bool | None]

    def within_mb(self, most: int) -> "Bar":
        def met(own: Timing, row: RowResult) -> bool | None:
            return self.met(own, row) and (None if own.peak_mb is None else own.peak_mb <= most)

        return Bar(f"{self.text}, within {most} MB", met)

    def near_floor(self, most: float) -> "Bar":
        def met(own: Timing, row: RowResult) -> bool | None:
            near = None if row.floor is None else own.seconds <= most * row.floor
            # A peer that could not run leaves a note, and the bar undecided.
            has_no_peer = not row.peers and not row.notes
            return near and (has_no_peer or self.met(own, row))

        return Bar(f"{self.text}, within {most:g}x of the floor", met)

    def in_one_pass(self) -> "Bar":
        return Bar(
            f"{self.text}, one kernel", lambda own, row: self.met(own, row) and own.passes == 1
        )


def faster(times: float) -> Bar:
    """So many times as fast as the fastest peer."""
    return Bar(f"{times:g}x", lambda _, row: None if row.ratio is None else row.ratio >= times)


def faster_than(peer: str, times: float) -> Bar:
    def met(own: Timing, row: RowResult) -> bool | None:
        return row.peers[peer].seconds >= times * own.seconds if peer in row.peers else None

    return Bar(f"{times:g}x {peer}", met)


def within_ms(most: float) -> Bar:
    return Bar(f"{most:g} ms", lambda own, _: own.seconds * 1000 <= most)


def share_of_copy(share: float) -> Bar:
    """For a row whose floor is its bytes over a copy's bandwidth."""
    return Bar(
        f"{share:.0%} of a copy's rate",
        lambda own, row: None if row.floor is None else row.floor >= share * own.seconds,
    )
