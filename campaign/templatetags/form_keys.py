import secrets

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def form_key() -> str:
    """Goes in every form that posts, so that the server can tell a repeat from a new action."""
    key = secrets.token_urlsafe(16)
    return format_html('<input type="hidden" name="form_key" value="{}">', key)
