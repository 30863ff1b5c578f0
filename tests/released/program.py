"""A program written against commit c711c30. It is never updated: it must go on working as it is."""

import io
from decimal import Decimal

import django

django.setup()

from django.core.management import call_command

from campaign.rules.errors import Stale
from campaign.rules.sheet import Item, Sheet
from campaign.services import accounts, characters, log
from jumps.assessment import Ruling
from jumps.models import Jump
from jumps.proof.verify import verify
from jumps.rules.odds import odds_of
from jumps.rules.plan import Modifier, Terms, make_plan
from jumps.rules.rulefile import preset
from jumps.services import amendments, archive, record, requests, table

call_command("migrate", verbosity=0)
user = accounts.create_account(username="gwen", password="a long passphrase")
gm = table.start_campaign(user=user, name="The Deep")

plate = Item("Plate mail", Decimal(70), kind="armor", armor="plate", worn=True)
sheet = Sheet("Borin", "Dwarf", "Fighter", 4, 17, None, 8, items=(plate, Item("Loot", Decimal(55))))
borin = characters.create_character(gm, sheet=sheet)
plan = make_plan(borin.jumper(), preset("strength"), Terms("running"))
print(plan.formula, odds_of(plan, Decimal(7)).cleared, borin.is_kept_by(gm))

jump = requests.request_jump(gm, requests.Ask(borin, "running", Decimal(7), None, "Geronimo"))
wet = Ruling(modifiers=(Modifier("Wet", Decimal(-1)),))
print(jump.status, requests.confirm(gm, jump=jump, ruling=wet).status)
try:
    requests.confirm(gm, jump=jump)
except record.Settled as error:
    print(isinstance(error, Stale), error.jump == jump, error)
print(amendments.void(gm, jump=jump, reason="Cocked").status)

second = requests.request_jump(gm, requests.Ask(borin, "standing", Decimal(3)))
with log.acting(gm) as actor:
    pending = record.current(actor, second, Jump.Status.PENDING)
    record.end(actor, pending, Jump.Status.DECLINED, {"reason": "No"})
    print(log.append(actor, "invite.revoked", {}).kind)

lines = list(archive.export_campaign(gm.campaign_id))
print(verify(lines[1:-1]).replayed)
copy = archive.import_campaign(io.BytesIO(b"".join(lines)), user=user).campaign
print(*copy.jumps.order_by("pk").values_list("status", flat=True))
