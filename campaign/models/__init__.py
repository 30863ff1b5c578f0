from campaign.models.accounts import ApiToken, Setup, User
from campaign.models.campaigns import Campaign, Invite, Member
from campaign.models.characters import Character, Item
from campaign.models.gear import OwnItem, OwnPrice, Removal
from campaign.models.history import Entry, Seal
from campaign.models.imports import LastImport
from campaign.models.installation import BackedUpGrant, Installation
from campaign.models.submissions import Submission
from campaign.models.work import Work

__all__ = [
    "ApiToken",
    "BackedUpGrant",
    "Campaign",
    "Character",
    "Entry",
    "Installation",
    "Invite",
    "Item",
    "LastImport",
    "Member",
    "OwnItem",
    "OwnPrice",
    "Removal",
    "Seal",
    "Setup",
    "Submission",
    "User",
    "Work",
]
