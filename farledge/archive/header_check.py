"""A campaign file's header is not hashed, so it must say what its history says."""

from collections.abc import Mapping
from dataclasses import asdict

from campaign.campaigns.events import OTHER_SETTING_NAMES
from campaign.core.errors import require
from campaign.log.replay import Replay
from campaign.sheets.item_diffs import in_any_order
from campaign.sheets.sheet import Sheet, is_gms_creature, sheet_data, without_figures
from farledge.archive.schema import Header
from jumps.clock.events import ClockSoFar
from jumps.obstacles.events import ObstaclesSoFar, ObstacleState

OBSTACLE_FIELDS = sorted(ObstacleState.model_fields.keys() - {"approved_by"})


def _compared(sheet: Sheet, role: str, owner: str | None) -> object:
    return in_any_order(
        sheet_data(without_figures(sheet) if is_gms_creature(role, owner) else sheet)
    )


def _in_header(header: Header) -> dict[str, Mapping[str, object]]:
    hidden = {seal.ref for seal in header.seals if not seal.lifted}
    return {
        "settings": header.campaign.model_dump(exclude=set(OTHER_SETTING_NAMES)),
        "turns and timers": {"clock": header.clock.as_recorded, "moved": header.clock.moved_at},
        "members": {m.ref: (m.name, m.is_gm and not m.left) for m in header.members},
        "characters": {
            c.ref: (
                _compared(c.sheet, c.role, c.owner),
                c.owner,
                c.role,
                c.status,
                c.seal in hidden,
            )
            for c in header.characters
            # The history knows nothing of a stash until it is revealed.
            if not (c.role == "stash" and c.seal in hidden and c.owner is None)
        },
        "obstacles": {
            o.ref: (
                (o.name, o.gap, o.crossing, o.approver, o.seal in hidden),
                (o.depth, o.fall_dice),
                [getattr(o, name) for name in OBSTACLE_FIELDS],
            )
            for o in header.obstacles
            if not o.draft
        },
    }


def _in_history(replay: Replay) -> dict[str, Mapping[str, object]]:
    campaign, obstacles = replay.campaign, replay.state(ObstaclesSoFar)
    is_hidden, so_far = replay.seals.is_hidden, replay.state(ClockSoFar)
    return {
        "settings": asdict(campaign.settings) | {"label": campaign.label},
        "turns and timers": {"clock": so_far.clock, "moved": so_far.moved_at},
        "members": {ref: (seat.name, seat.is_gm) for ref, seat in campaign.seats.items()},
        "characters": {
            ref: (
                _compared(c.sheet, c.role, c.owner),
                c.owner,
                c.role,
                c.status,
                is_hidden(f"character {ref}"),
            )
            for ref, c in campaign.characters.items()
        },
        "obstacles": {
            ref: (
                (
                    o.name,
                    obstacles.gaps[ref],
                    o.crossing,
                    o.state.approved_by,
                    is_hidden(f"gap {ref}"),
                ),
                obstacles.falls[ref],
                [getattr(o.state, name) for name in OBSTACLE_FIELDS],
            )
            for ref, o in obstacles.rebuilt.items()
        },
    }


def check_agreement(header: Header, replay: Replay) -> None:
    said, recorded = _in_header(header), _in_history(replay)
    rebuilt = replay.state(ObstaclesSoFar).rebuilt
    for what in said:
        problem = f"This campaign file was edited: its {what} are not as its history has them."
        require(said[what] == recorded[what], problem)
    for saved in header.obstacles:
        calls = {} if saved.draft else rebuilt[saved.ref].calls
        were_made = saved.calls.items() <= calls.items()
        require(were_made, "This campaign file was edited: it has calls that its history lacks.")
        were_made = all(
            max(move.seq, move.told_at) <= header.entries
            and not saved.draft
            and move.place in ("", *saved.kind.places)
            for move in saved.moves
        )
        require(were_made, "This campaign file was edited: it has moves that its history lacks.")
        if not saved.draft and (sides := rebuilt[saved.ref].sides):
            now = saved.places()
            agree = all(
                sides.of(replay, c.ref) in (None, now.get(c.ref, "near")) for c in header.characters
            )
            require(
                agree, "This campaign file was edited: its places are not as its history has them."
            )
