from django.urls import URLPattern, URLResolver, include, path

from campaign.accounts import views as account_views
from campaign.campaigns import views as campaign_views
from campaign.gear import list_views
from campaign.gear import views as gear_views
from campaign.nights import views as night_views
from campaign.people import views as people_views
from campaign.sheets import views as sheet_views
from campaign.treasure import views as treasure_views

on_a_sheet = [
    path("edit/", sheet_views.edit, name="edit-character"),
    path("rolls/", sheet_views.named_rolls, name="named-rolls"),
    path("rolls/usual/", sheet_views.usual_rolls, name="usual-rolls"),
    path("reveal/", sheet_views.reveal, name="reveal-character"),
    path("download/", sheet_views.download, name="download-character"),
    path("share/", sheet_views.share, name="share-things"),
    path("total/", gear_views.total, name="total"),
    path("count/<counted:what>/", sheet_views.count, name="count"),
    path("items/list/", list_views.add_list, name="add-list"),
    path("items/move/", gear_views.move_items, name="move-things"),
    path("items/sell/", treasure_views.sell, name="sell"),
    path("items/undo/<ref:removal>/", gear_views.undo, name="undo-removal"),
    path("items/<ref:item_ref>/", gear_views.item, name="item"),
    path("items/<ref:item_ref>/delete/", gear_views.delete_item, name="delete-item"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("characters/<ref:ref>/", include(on_a_sheet)),
    path("characters/new/", sheet_views.new_character, name="new-character"),
    path("characters/stash/", sheet_views.new_stash, name="new-stash"),
    path("characters/animal/", sheet_views.new_animal, name="new-animal"),
    path("item-names/", gear_views.item_names, name="item-names"),
    path("people/", people_views.people, name="people"),
    path("people/<ref:ref>/invite/", people_views.invite, name="invite-to-seat"),
    path("people/<ref:ref>/promote/", people_views.set_role, {"is_gm": True}, name="promote"),
    path("people/<ref:ref>/demote/", people_views.set_role, {"is_gm": False}, name="demote"),
    path("invites/", people_views.invite, name="invite"),
    path("invites/<id:invite_id>/revoke/", people_views.revoke_invite, name="revoke-invite"),
    path("nights/new/", night_views.start, name="start-night"),
    path("history/<id:seq>/night/name/", night_views.rename, name="rename-night"),
    path("delete/", campaign_views.delete, name="delete-campaign"),
    path("undelete/", campaign_views.undelete, name="undelete-campaign"),
    path("purge/", campaign_views.purge, name="purge-campaign"),
]

urlpatterns = [
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("join/<slug:code>/", people_views.join, name="join"),
    path("setup/<str:code>/", account_views.setup, name="setup"),
    path("sign-in/", account_views.SignIn.as_view(), name="sign-in"),
    path("sign-up/", account_views.sign_up, name="sign-up"),
    path("sign-out/", account_views.SignOut.as_view(), name="sign-out"),
    path("reset/<uidb64>/<token>/", account_views.ResetPassword.as_view(), name="reset-password"),
    path("account/password/", account_views.ChangePassword.as_view(), name="password"),
    path("account/tokens/", account_views.tokens, name="tokens"),
    path("account/tokens/<id:token_id>/revoke/", account_views.revoke_token, name="revoke-token"),
    path("operator/reset/", account_views.reset_link, name="reset-link"),
]
