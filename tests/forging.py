"""What a host can do to a history file, and the two verifiers that should notice."""

import json
import runpy

import pytest

from campaign.log import chain
from jumps.proof.verify import BadEntry, verify
from tests.site import ROOT

SECOND = runpy.run_path(ROOT / "static/check_history.py")


def parsed(history):
    return [entry for entry in map(json.loads, history) if "seq" in entry]


def lines(entries):
    return [json.dumps(entry) for entry in entries]


def body_of(entry):
    """The real body, without any sealed gap."""
    whole = entry.get("parts", {}).get(chain.WHOLE)
    return whole["value"] if whole else entry["body"]


def first(entries, kind):
    return next(entry for entry in entries if body_of(entry)["kind"] == kind)


def last(entries, kind):
    return first(entries[::-1], kind)


def rechained(entries):
    head = chain.GENESIS
    for seq, entry in enumerate(entries, 1):
        entry |= {
            "seq": seq,
            "prev": head,
            "hash": chain.entry_hash(seq, head, chain.canonical(entry["body"])),
        }
        head = entry["hash"]
    return lines(entries)


def forged(entries):
    """With every seal, reveal and hash made to fit whatever was changed."""
    for entry in entries:
        parts, body = entry.get("parts", {}), body_of(entry)
        for opening in body.get("opens", ()):
            opening |= entries[opening["seq"] - 1]["parts"][opening["part"]]
        if chain.GAP in parts:
            body["seals"] = {chain.GAP: chain.part_digest(parts[chain.GAP])}
        if chain.WHOLE in parts:
            entry["body"]["seals"] = {chain.WHOLE: chain.part_digest(parts[chain.WHOLE])}
    return rechained(entries)


def caught_at(history, **options):
    with pytest.raises(BadEntry) as caught:
        verify(history, **options)
    return caught.value.seq


def second_opinion(history):
    """The entry at which the second verifier stops, or None."""
    try:
        SECOND["check"](history)
    except SECOND["Fault"] as fault:
        return fault.seq
    return None
