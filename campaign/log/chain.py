"""Chaining entries, and sealing the parts of them that players may not see yet."""

import json
import secrets
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

Json = dict[str, Any]

GENESIS = "0" * 64
RECEIPT_DIGITS = 16
LONGEST_LINE = 64 * 1024 * 1024  # of a history or a campaign file

# The two parts that can be sealed: a whole entry, and some of its fields. Those are a blind roll's
# result, or whatever would give a hidden gap away.
WHOLE = "entry"
GAP = "gap"

# With ASCII keys and no floats, which is all that an entry holds, this is RFC 8785.
canonical = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
).encode


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def entry_hash(seq: int, prev: str, canonical_body: str) -> str:
    return digest(f'{{"body":{canonical_body},"prev":"{prev}","seq":{seq}}}')


def part_digest(part: Mapping[str, Any]) -> str:
    return digest(canonical({"salt": part["salt"], "value": part["value"]}))


def _salted(value: Json) -> Json:
    return {"salt": secrets.token_hex(16), "value": value}


def seal(body: Json, *, whole: bool, gap: Json | None) -> tuple[Json, Json]:
    """The body to hash, and the parts kept beside it.

    The gap's seal goes inside the whole entry's, so a secret entry does not show that it has one.
    """
    parts = {}
    if gap is not None:
        parts[GAP] = _salted(gap)
        body = {**body, "seals": {GAP: part_digest(parts[GAP])}}
    if whole:
        parts[WHOLE] = _salted(body)
        body = {"kind": "sealed", "seals": {WHOLE: part_digest(parts[WHOLE])}}
    return body, parts


def unseal(body: Json, parts: Mapping[str, Json]) -> Json:
    """The body as it reads with these parts in hand."""
    if WHOLE in parts:
        body = parts[WHOLE]["value"]
    return {**parts[GAP]["value"], **body} if GAP in parts else body


def fresh_receipt(seq: int, prev: str, body: str) -> str:
    """Hashed afresh, since whoever edits a body may leave its stored hash alone."""
    return receipt(seq, entry_hash(seq, prev, body))


def receipt(seq: int, hash_: str) -> str:
    return f"{seq}-{hash_[:RECEIPT_DIGITS]}"


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment(secret: str) -> str:
    return digest(secret)


def hashed(secret: str, times: int) -> str:
    """A run of secrets, in which each is the commitment to the one before."""
    for _ in range(times):
        secret = commitment(secret)
    return secret
