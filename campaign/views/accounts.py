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
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from campaign.forms.accounts import (
    PreferencesForm,
    ResetLinkForm,
    SignInForm,
    SignUpForm,
    TokenForm,
    name_key,
)
from campaign.models import User
from campaign.services import accounts
from campaign.views.access import FORM, signed_in, site_address


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            **kwargs, needs_operator=accounts.needs_operator(), open_sign_up=settings.OPEN_SIGN_UP
        )


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed.")
        return super().form_valid(form)


class ResetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"

    def form_valid(self, form: Any) -> HttpResponse:
        accounts.record_password_reset(user=form.user)
        clear_lockout(username=name_key(form.user.username))
        return super().form_valid(form)


def reset_path(user: User) -> str:
    code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[code, default_token_generator.make_token(user)])


def sign_up_with(
    request: HttpRequest, form: SignUpForm, *, is_operator: bool = False
) -> User | None:
    if form.is_valid():
        with form.showing_refusals():
            user = accounts.create_account(**form.cleaned_data, is_operator=is_operator)
            login(request, user, ResetPassword.post_reset_login_backend)
            return user
    return None


@login_not_required
@require_http_methods(FORM)
def setup(request: HttpRequest, code: str) -> HttpResponse:
    if not accounts.is_setup_code(code):
        raise Http404
    form = SignUpForm.of(request)
    if sign_up_with(request, form, is_operator=True):
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form, "operator": True})


@login_not_required
@require_http_methods(FORM)
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise Http404
    form = SignUpForm.of(request)
    if sign_up_with(request, form):
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form})


@require_http_methods(FORM)
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PreferencesForm.of(request, initial=vars(user))
    if form.is_valid():
        User.objects.filter(pk=user.pk).update(**form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@never_cache
@require_http_methods(FORM)
def tokens(request: HttpRequest) -> HttpResponse:
    user, form, token = signed_in(request), TokenForm.of(request), None
    if form.is_valid():
        with form.showing_refusals():
            token, form = (
                accounts.make_token(user=user, name=form.cleaned_data["name"]),
                TokenForm(),
            )
    context = {"form": form, "token": token, "tokens": user.tokens.order_by("-made_at")}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request).tokens, pk=token_id).delete()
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
            user = accounts.user_named(form.cleaned_data["username"])
            link = site_address(request) + reset_path(user)
    return render(request, "accounts/reset_link.html", {"form": form, "link": link})
