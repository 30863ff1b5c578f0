from campaign.models.accounts import ApiToken, User
from campaign.models.campaigns import Campaign, Invite, Member
from campaign.models.characters import Character, Item
from campaign.models.history import Entry, Seal

__all__ = ["ApiToken", "Campaign", "Character", "Entry", "Invite", "Item", "Member", "Seal", "User"]
