"""A form that is sent again acts once, and leads where it led the first time."""

import json
from datetime import timedelta
from hashlib import sha256
from typing import Any, TypedDict

from django.contrib import messages
from django.contrib.auth import login
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaign.accounts.views import BACKEND
from campaign.core.idempotency import Repeated, idempotent_write
from campaign.models import Submission, User
from campaign.models.submissions import ANONYMOUS
from farledge.server import errors
from farledge.server.guards import Handler

KEY_FIELD = "form_key"
SALT = "farledge.server.repeats"  # stored keys were made with it

# A page fills these in by itself, and may renew them between a lost answer and the retry.
NOT_TYPED = {"csrfmiddlewaretoken", "back", "seen", "revision", "commitment", "client_seed"}
# A later repeat may have been meant as a new action, so it is told that it was not one.
DOUBLE_TAP = timedelta(seconds=10)
ALREADY_DONE = "That had already been done, so it was not done again."
_CHECKED = "farledge.csrf_checked"


class Answer(TypedDict):
    location: str
    messages: list[tuple[int, str]]
    user: int
    # Only if the form signed someone in or out. Its values then hold any password needed.
    session: str | None


def _file_digest(file: "UploadedFile[Any]") -> str:
    digest = sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _needs_a_key(request: HttpRequest) -> bool:
    """The API has its own keys, and a mail provider's one-click unsubscribe has none."""
    if request.method != "POST" or request.path.startswith("/api/"):
        return False
    return KEY_FIELD in request.POST or not request.path.startswith("/unsubscribe/")


def _key(request: HttpRequest) -> str:
    """Blank if the form has none. The values are part of it, so an edited form is not a repeat."""
    if not request.POST.get(KEY_FIELD):
        return ""
    typed = sorted(pair for pair in request.POST.lists() if pair[0] not in NOT_TYPED)
    files = sorted((name, [*map(_file_digest, sent)]) for name, sent in request.FILES.lists())
    text = json.dumps([request.path, typed, files])
    return salted_hmac(SALT, text, algorithm="sha256").hexdigest()


def _session(request: HttpRequest) -> str:
    return request.user.get_session_auth_hash() if isinstance(request.user, User) else ""


def _first_success(sent: Submission) -> Submission | None:
    for earlier in Submission.objects.filter(key=sent.key) if sent.key else ():
        answer: Any = earlier.answer
        # Signing in or out changes who seems to send the repeat.
        after_a_change = answer["session"] is not None and sent.sender in (
            ANONYMOUS,
            answer["user"],
        )
        if earlier.sender == sent.sender or after_a_change:
            return earlier
    return None


def _signed_in_by(submission: Submission) -> int:
    answer: Any = submission.answer
    return int(answer["user"])


def _answer(request: HttpRequest, response: HttpResponse, session_before: str) -> Answer:
    """What is stored to answer a repeat. It is never the page itself, which may show a secret."""
    waiting: Any = messages.get_messages(request)
    said = [(message.level, str(message)) for message in waiting]
    waiting.used = False
    if in_its_place := getattr(response, "message_for_repeats", ""):
        said = [(messages.WARNING, in_its_place)]
    return {
        "location": response.get("Location", request.path),
        "messages": said,
        "user": request.user.pk or ANONYMOUS,
        "session": None if _session(request) == session_before else _session(request),
    }


def _answer_again(request: HttpRequest, first: Submission) -> HttpResponse:
    answer: Any = first.answer
    # The cookie that signed them in may have been lost along with the first answer.
    if answer["session"] and request.META.get(_CHECKED):
        user = User.objects.filter(pk=answer["user"]).first()
        if user and user.get_session_auth_hash() == answer["session"]:
            login(request, user, BACKEND)
    list(messages.get_messages(request))  # drops any refusal that this sending ran into
    for level, text in answer["messages"]:
        messages.add_message(request, level, text)
    if timezone.now() - first.made_at > DOUBLE_TAP:
        messages.info(request, ALREADY_DONE)
    return HttpResponseRedirect(answer["location"])


class IdempotencyMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _needs_a_key(request):
            return self.get_response(request)
        try:
            return self._act_once(request)
        except errors.DATABASE_FAILURES as error:
            return errors.database_failed(request, error)

    def _act_once(self, request: HttpRequest) -> HttpResponse:
        sent = Submission(key=_key(request), sender=request.user.pk or ANONYMOUS)
        request.submission = sent  # type: ignore[attr-defined]
        session = _session(request)
        with idempotent_write(sent) as write:
            response = self.get_response(request)
            if write.has_written and response.status_code < 400:
                write.commit(_answer(request, response, session))
                return response
        # Whatever stopped it, such as a name now taken, may be the work of its twin.
        first = _first_success(sent)
        # Signing in renews the CSRF token. Any other failure of that check stands.
        if first and (request.META.get(_CHECKED) or _signed_in_by(first) == sent.sender):
            return _answer_again(request, first)
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        """Spare a known repeat the view's work. This runs only once the CSRF check has passed."""
        sent = getattr(request, "submission", None)
        request.META[_CHECKED] = True
        return HttpResponse(status=409) if sent and _first_success(sent) else None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return HttpResponse(status=409) if isinstance(exception, Repeated) else None
