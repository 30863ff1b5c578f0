from pydantic import BaseModel, ConfigDict

from campaign.entries.base import Event, Mention, Text
from campaign.entries.changes import MOST_LISTED, Change, ending_in
from campaign.proof.chain import Json
from campaign.rules.text import isolated

ITEM_SENTENCES = {
    "gave": "{by} had {character} give {item} to {other}",
    "received": "{character} got {item} from {other}, handed over by {by}",
    "found": "{by} had {character} pick up {item}, which {other} left at {obstacle}",
    "lost": "{character} lost {item}, left at {obstacle}, when {by} had {other} take it",
    "left": "{character} left behind {item} for a jump that {by} rolled",
    "took off": "{character} took off {item} for a jump that {by} rolled",
    "added": "{by} added {item} to {character}",
    "removed": "{by} removed {item} from {character}",
    "used": "{by} had {character} use {item}",
    "changed": "{by} changed {character}'s {name}",
    "imported": "{by} updated {character} from a file",
}


class Pile(BaseModel):
    name: Text
    quantity: int

    def __str__(self) -> str:
        count = f"{self.quantity:,} × " if self.quantity != 1 else ""
        return count + isolated(self.name)


class SheetCreated(Event):
    kind = "sheet.created"
    topic = "sheet"

    character: Mention
    owner: Mention | None = None
    sheet: Json

    def sentence(self) -> str:
        return f"{self.author} added {self.character}."


class SheetChanged(Event):
    kind = "sheet.changed"
    topic = "sheet"
    model_config = ConfigDict(extra="allow")  # released programs add notes of their own to an edit

    character: Mention
    changes: tuple[Change, ...] = ()
    touched: tuple[Text, ...] = ()  # the refs of the items that changed or went

    # If it is about an item.
    action: Text = ""
    item: Text = ""
    quantity: int = 1
    contents: tuple[Pile, ...] = ()
    other: Mention | None = None
    obstacle: Mention | None = None

    def sentence(self) -> str:
        opening = ITEM_SENTENCES.get(self.action, "{by} changed {character}").format(
            by=self.author,
            character=self.character,
            other=self.other,
            obstacle=self.obstacle,
            item=self._item_with_contents(),
            name=isolated(self.item),
        )
        return opening + ending_in(self.changes)

    def _item_with_contents(self) -> str:
        held = [str(pile) for pile in self.contents[:MOST_LISTED]]
        if (more := len(self.contents) - MOST_LISTED) > 0:
            held.append(f"and {more} more")
        holding = f" (holding {'; '.join(held)})" if held else ""
        return f"{Pile(name=self.item, quantity=self.quantity)}{holding}"
