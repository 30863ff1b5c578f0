from django.urls import include, path

from farledge import errors, live

urlpatterns = [
    path("", include("campaign.urls")),
    path("", include("jumps.urls")),
    path("api/v1/", include("jumps.api.urls")),
    path("live/", live.admit, name="live"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
