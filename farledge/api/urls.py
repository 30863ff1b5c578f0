from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError, ValidationErrorContext
from ninja.operation import Operation
from ninja.parser import Parser

from campaign.core.errors import Refused, Stale, cause, path_name
from campaign.core.json_size import check_json_size
from farledge.api import (
    calls,
    campaigns,
    characters,
    clock,
    jumps,
    obstacles,
    party,
    rolls,
    serializers,
)
from farledge.api.access import Token
from farledge.api.reference import Reference
from jumps.models import InstantRoll, Jump
from jumps.rolls.services import WrongStatus

ID_FORM = " Use an id from a listing: 12 hexadecimal digits."
SEED_FORM = " Use up to 128 ASCII characters, with no spaces."


class SizedParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        check_json_size(request.body.decode(errors="replace"))
        return super().parse_body(request)


class API(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods for these, so they stay as they were released."""
        return "jumps_" + super().get_openapi_operation_id(operation).removeprefix("farledge_")

    def validation_error_from_error_contexts(
        self, error_contexts: list[ValidationErrorContext[Any]]
    ) -> ValidationError:
        """Worded as the pages and file readers word it."""
        fault = error_contexts[0].pydantic_validation_error.errors()[0]
        place = path_name([step for step in fault["loc"] if step not in ("body", "target", "file")])
        why = cause(fault)
        if fault["type"] == "string_pattern_mismatch":
            why += SEED_FORM if place == "client_seed" else ID_FORM
        return ValidationError([{"detail": f"{place or 'The body'}: {why}"}])


api = API(
    title="Farledge API",
    version="1",
    description="Send a token as Authorization: Bearer TOKEN. It has its owner's rights, no more. "
    "No token gets 401, a stranger 404, a member without the right 403, a stale action 409 and "
    "bad input 422, each with a detail that says why. A POST that repeats an Idempotency-Key "
    "header acts once.",
    urls_namespace="api",
    auth=Token(),
    parser=SizedParser(),
    docs=Reference(),
)
for module in (campaigns, characters, party, jumps, rolls, calls, obstacles, clock):
    api.add_router("/campaigns", module.router)


def _explain(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case WrongStatus(roll=Jump() | InstantRoll()):
            shape: Any = serializers.jump if isinstance(error.roll, Jump) else serializers.roll
            standing = shape(request, request.auth, error.roll)  # type: ignore[attr-defined]
            return JsonResponse({**standing, "detail": str(error)}, status=409)
        case Refused():
            status, detail = 409 if isinstance(error, Stale) else 422, str(error)
        case AuthenticationError():
            detail = "Send a token as Authorization: Bearer TOKEN. Make one on your account's page."
            return JsonResponse(
                {"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"}
            )
        case PermissionDenied():
            status, detail = 403, str(error)
        case Http404():
            status, detail = 404, "There is nothing here that this token can see."
        case ValidationError():
            status, detail = 422, error.errors[0]["detail"]
        case HttpError(__cause__=Refused() as refusal):
            status, detail = 422, str(refusal)
        case _:
            status, detail = 422, "The body is not valid JSON."
    return JsonResponse({"detail": detail}, status=status)


for kind in (Refused, AuthenticationError, PermissionDenied, Http404, ValidationError, HttpError):
    api.add_exception_handler(kind, _explain)

# Tokens are checked by the API itself; a browser's session counts for nothing here.
_routes: Any = api.urls
for _route in _routes[0]:
    _route.callback = login_not_required(_route.callback)
urlpatterns = [path("", _routes)]
