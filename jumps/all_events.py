"""Importing this registers every kind of event, so that any entry can be read."""

import campaign.campaigns.events
import campaign.nights.events
import campaign.people.events
import campaign.sheets.events  # noqa: F401
import jumps.clock.events
import jumps.dice.events
import jumps.jump.events
import jumps.obstacles.events
import jumps.proof.events
import jumps.rules.events
import jumps.sharing.events  # noqa: F401
