"""Views redirect after an action, with or without JavaScript. This is what htmx gets for it."""

from io import BytesIO
from urllib.parse import unquote, urldefrag, urlsplit

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

from farledge.server.guards import Handler
from farledge.server.jobs.routes import is_long
from jumps.dice.views import is_for_the_box

FROM_MIDDLEWARE = ("htmx", "session", "user", "_messages")


def _leads_back(request: HttpRequest, target: str) -> bool:
    here = request.headers.get("HX-Current-URL", "").partition("#")[0]
    return urldefrag(request.build_absolute_uri(target)).url == here


def redirects(get_response: Handler) -> Handler:
    """htmx follows a redirect to its own page or for the dice box. Any other moves the browser."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "HX-Request" in request.headers:
            target = response.get("Location")
            if target and not (_leads_back(request, target) or is_for_the_box(request)):
                response.status_code = 200
                response["HX-Redirect"] = target
                del response["Location"]
            # Or Back would show this part of a page in place of the whole.
            response["Cache-Control"] = "no-store"
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def _following(request: HttpRequest, target: str) -> HttpRequest:
    """What the browser would send next."""
    address = urlsplit(target)
    following = WSGIRequest(
        request.META
        | {
            "REQUEST_METHOD": "GET",
            "PATH_INFO": unquote(address.path, "latin-1"),
            "QUERY_STRING": address.query,
            "CONTENT_LENGTH": "0",
            "wsgi.input": BytesIO(),
        }
    )
    for name in FROM_MIDDLEWARE:
        setattr(following, name, getattr(request, name))
    return following


def in_one_trip(get_response: Handler) -> Handler:
    """An action that leads back to its page is answered with that page, once it has committed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_followed = "HX-Request" in request.headers and response.status_code == 302
        # The answer to long work may be kept for a browser, which needs more than an update.
        if is_followed and _leads_back(request, response["Location"]) and not is_long(request):
            return get_response(_following(request, response["Location"]))
        return response

    return middleware
