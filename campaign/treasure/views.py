"""Selling. Buying is done where things are added, in `campaign.gear.list_views`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.core.amounts import plain
from campaign.core.http import FORM, page
from campaign.core.locking import acting
from campaign.gear.item_lines import ItemLines
from campaign.models import Member
from campaign.people.access import campaign_view, report_success
from campaign.sheets.access import source_or_404
from campaign.treasure import trading
from campaign.treasure.forms import SellForm
from campaign.treasure.paying import price_in_words


@campaign_view(FORM)
def sell(request: HttpRequest, member: Member, ref: str) -> HttpResponse:
    seller = source_or_404(member, ref)
    items = seller.inventory()
    form = SellForm.of(request, items=items)
    if "preview" in request.POST:
        return page(request, member, "campaign/gear/sell.html", takings=form.takings())
    if form.is_valid():
        with form.showing_refusals():
            with acting(member) as actor:
                form.check_values(seller.inventory())
                typed = form.cleaned_data["price"]
                price = trading.sell(actor, character=seller, goods=form.goods, price=typed)
            sold = f"Sold {form.in_words} for {price_in_words(price)}."
            if (move := source_or_404(member, ref).jumper().move) < seller.jumper().move:
                sold += f" {seller} now moves at {plain(move)}."
            report_success(request, member, sold)
            return redirect(seller)
    lines = ItemLines.for_sheet(seller.jumper(), is_editable=False).of(items)
    return page(
        request,
        member,
        "campaign/gear/sell.html",
        character=seller,
        form=form,
        rows=form.rows(line for line in lines if line.ref in form.for_sale),
        values=form.values(items).values(),
    )
