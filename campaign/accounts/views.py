from typing import Any

from axes.utils import reset as clear_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from campaign.accounts import services
from campaign.accounts.forms import (
    ChangePasswordForm,
    ResetLinkForm,
    ResetPasswordForm,
    SignInForm,
    SignUpForm,
    TokenForm,
)
from campaign.core.amounts import counted
from campaign.core.http import FORM, Gone, site_address
from campaign.core.idempotency import writing
from campaign.core.text import name_key
from campaign.models import Invite, User
from campaign.people.access import signed_in

BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "campaign/accounts/sign_in.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            **kwargs, needs_operator=services.needs_operator(), open_sign_up=settings.OPEN_SIGN_UP
        )

    def form_valid(self, form: Any) -> HttpResponse:
        with writing():
            return super().form_valid(form)


class SignOut(auth_views.LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with writing():
            return super().post(request, *args, **kwargs)


class ChangePassword(auth_views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "campaign/accounts/password.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        response, has_tokens = super().form_valid(form), form.user.tokens.exists()
        tokens = " Your API tokens work until you revoke them." if has_tokens else ""
        messages.success(self.request, f"Your password is changed.{tokens}")
        return response


class ResetPassword(auth_views.PasswordResetConfirmView):
    form_class = ResetPasswordForm
    template_name = "campaign/accounts/reset.html"
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def form_valid(self, form: Any) -> HttpResponse:
        tokens = form.user.tokens.count()
        response = super().form_valid(form)
        clear_lockout(username=name_key(form.user.username))
        revoked = f" That also revoked your {counted(tokens, 'API token')}." if tokens else ""
        messages.success(self.request, f"Your password is set.{revoked}")
        return response


def reset_path(user: User) -> str:
    code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[code, default_token_generator.make_token(user)])


def sign_up_with(
    request: HttpRequest,
    form: SignUpForm,
    *,
    is_operator: bool = False,
    invite: Invite | None = None,
) -> User | None:
    if form.is_valid():
        with form.showing_refusals():
            user = services.create_account(
                **form.cleaned_data, is_operator=is_operator, invite=invite
            )
            login(request, user, BACKEND)
            return user
    return None


@login_not_required
@require_http_methods(FORM)
def setup(request: HttpRequest, code: str) -> HttpResponse:
    if not services.is_setup_code(code):
        raise Http404
    form = SignUpForm.of(request)
    if sign_up_with(request, form, is_operator=True):
        return redirect("home")
    return render(request, "campaign/accounts/sign_up.html", {"form": form, "operator": True})


@login_not_required
@require_http_methods(FORM)
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise Http404
    form = SignUpForm.of(request)
    if sign_up_with(request, form):
        return redirect("home")
    return render(request, "campaign/accounts/sign_up.html", {"form": form})


@never_cache
@require_http_methods(FORM)
def tokens(request: HttpRequest) -> HttpResponse:
    user, form, token = signed_in(request), TokenForm.of(request), None
    if form.is_valid():
        with form.showing_refusals():
            token, form = (
                services.make_token(user=user, name=form.cleaned_data["name"]),
                TokenForm(),
            )
    context = {"form": form, "token": token, "tokens": user.tokens.order_by("-made_at")}
    response = render(request, "campaign/accounts/tokens.html", context)
    response.message_for_repeats = (  # type: ignore[attr-defined]
        "That token was made, and cannot be shown again. If you did not copy it, revoke it and "
        "make another."
    )
    return response


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = signed_in(request).tokens.filter(pk=token_id).first()
    if token is None:
        raise Gone("That token is gone", "It has been revoked already.")
    services.revoke_token(token=token)
    messages.success(request, "That token no longer works.")
    return redirect("tokens")


@never_cache
@require_http_methods(FORM)
def reset_link(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).is_operator:
        raise PermissionDenied("Only the site's operator can reset a password.")
    form, link = ResetLinkForm.of(request), None
    if form.is_valid():
        with form.showing_refusals():
            user = services.user_named(form.cleaned_data["username"])
            link = site_address(request) + reset_path(user)
    return render(request, "campaign/accounts/reset_link.html", {"form": form, "link": link})
