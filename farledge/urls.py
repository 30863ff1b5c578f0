from django.urls import URLPattern, URLResolver, include, path

from farledge.archive import views as archive
from farledge.history import views as history
from farledge.managing import views
from farledge.notifications import views as notifications
from farledge.pages import account, dividing, experience, home, importing, operator, party, sheet
from farledge.pages.table import views as table
from farledge.server import errors, live
from farledge.server.jobs import views as job_views
from jumps.sharing import public_page

for_a_character = [
    path("", sheet.sheet, name="sheet"),
    path("items/", sheet.add_item, name="add-item"),
    path("items/quick/", sheet.quick_edit, name="quick-edit"),
    path("divide/", dividing.divide, name="divide"),
    path("pins/", table.pins, name="pins"),
    path("here/", party.arrive, name="arrive"),
    path("retire/", views.set_status, {"status": "retired"}, name="retire"),
    path("dead/", views.set_status, {"status": "dead"}, name="mark-dead"),
    path("revive/", views.set_status, {"status": "active"}, name="revive"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("", table.table, name="table"),
    path("news/", table.news, name="campaign-news"),
    path("older-rolls/", table.older_rolls, name="older-rolls"),
    path("creatures/clear/", views.clear_creatures, name="clear-creatures"),
    path("creatures/bring-back/", views.bring_back_creatures, name="bring-back-creatures"),
    path("treasure/", party.treasure, name="treasure"),
    path("caught-up/", table.caught_up, name="caught-up"),
    path("sheet/", sheet.own_sheet, name="own-sheet"),
    path("party/", party.party, name="party"),
    path("party/experience/", experience.experience, name="experience"),
    path("characters/<ref:ref>/", include(for_a_character)),
    path("characters/import/", importing.upload, name="import-characters"),
    path("characters/import/columns/", importing.read_again, name="read-import-again"),
    path("characters/import/review/", importing.review, name="review-import"),
    path("history/", history.history, name="history"),
    path("history/<id:seq>/", history.entry, name="entry"),
    path("history/<id:seq>/night/", history.night, name="night"),
    path("history/nights/", history.nights, name="nights"),
    path("history/audit/", history.audit, name="audit"),
    path("history/fairness/", history.fairness, name="fairness"),
    path("history/verify/", history.trust, name="verify"),
    path("history/receipts/", history.receipts, name="receipts"),
    path("history.csv", history.download, {"extension": "csv"}, name="history-csv"),
    path("history.jsonl", history.download, {"extension": "jsonl"}, name="history-jsonl"),
    path("settings/", views.settings, name="settings"),
    path("people/<ref:ref>/remove/", views.remove, name="remove-member"),
    path("people/<ref:ref>/remind/", notifications.remind, name="remind"),
    path("leave/", views.leave, name="leave"),
    path("discord/", notifications.webhook, name="webhook"),
    path("discord/test/", notifications.test_webhook, name="test-webhook"),
    path("discord/skipped/", notifications.forget_skipped, name="forget-skipped"),
    path("discord/remove/", notifications.remove_webhook, name="remove-webhook"),
    path("export/", archive.export, name="export"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("news/", home.news, name="news"),
    path("shared/<slug:code>/", public_page.shared, name="shared"),
    path("unsubscribe/<id:user_id>/<slug:code>/", notifications.unsubscribe, name="unsubscribe"),
    path("account/", account.account, name="account"),
    path("account/delete/", home.delete_account, name="delete-account"),
    path("operator/backup/", operator.download_backup, name="download-backup"),
    path("operator/resume/", operator.resume_notices, name="resume-notices"),
    path("campaigns/sample/", home.sample, name="sample"),
    path("campaigns/import/", archive.import_campaign, name="import-campaign"),
    path("campaigns/<id:campaign_id>/", include(in_a_campaign)),
    path("", include("campaign.urls")),
    path("", include("jumps.urls")),
    path("api/v1/", include("farledge.api.urls")),
    path("work/", job_views.overview, name="work"),
    path("work/stop/", job_views.stop, name="stop-work"),
    path("live/", live.admit, name="live"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
