from django.urls import URLPattern, URLResolver, include, path

from campaign.views import accounts, characters, counts, equipment, gear, people, settings

on_a_sheet = [
    path("edit/", characters.edit, name="edit-character"),
    path("reveal/", characters.reveal, name="reveal-character"),
    path("download/", characters.download, name="download-character"),
    path("coins/", equipment.coins, name="coins"),
    path("total/", equipment.total, name="total"),
    path("count/<counted:what>/", counts.count, name="count"),
    path("items/list/", gear.add_list, name="add-list"),
    path("items/move/", gear.move, name="move-things"),
    path("items/merge/", gear.merge, name="merge-stacks"),
    path("items/undo/<ref:removal>/", gear.undo, name="undo-removal"),
    path("items/quick/", equipment.quick_edit, name="quick-edit"),
    path("items/<ref:item_ref>/", equipment.item, name="item"),
    path("items/<ref:item_ref>/delete/", equipment.delete_item, name="delete-item"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("characters/<ref:ref>/", include(on_a_sheet)),
    path("characters/new/", characters.new, name="new-character"),
    path("characters/creatures/", characters.new_creatures, name="new-creatures"),
    path("characters/stash/", characters.new_stash, name="new-stash"),
    path("characters/animal/", characters.new_animal, name="new-animal"),
    path("item-names/", gear.item_names, name="item-names"),
    path("people/", people.people, name="people"),
    path("people/<ref:ref>/invite/", people.invite, name="invite-to-seat"),
    path("people/<ref:ref>/promote/", people.set_role, {"is_gm": True}, name="promote"),
    path("people/<ref:ref>/demote/", people.set_role, {"is_gm": False}, name="demote"),
    path("people/<ref:ref>/hand-over/", people.hand_over, name="hand-over"),
    path("invites/", people.invite, name="invite"),
    path("invites/<id:invite_id>/revoke/", people.revoke_invite, name="revoke-invite"),
    path("label/", settings.label, name="label"),
    path("delete/", settings.delete, name="delete-campaign"),
    path("undelete/", settings.undelete, name="undelete-campaign"),
    path("purge/", settings.purge, name="purge-campaign"),
]

urlpatterns = [
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("join/<slug:code>/", people.join, name="join"),
    path("setup/<str:code>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("sign-out/", accounts.SignOut.as_view(), name="sign-out"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset-password"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password"),
    path("account/tokens/", accounts.tokens, name="tokens"),
    path("account/tokens/<id:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("operator/reset/", accounts.reset_link, name="reset-link"),
]
