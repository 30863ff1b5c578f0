from django import template
from django.http import HttpRequest
from django.utils.text import slugify

from jumps.sharing.posts import STYLES

register = template.Library()


@register.simple_tag
def post_style(request: HttpRequest) -> str:
    """The format that this browser last chose for a post, or else the first."""
    by_slug = {str(slugify(style)): style for style in STYLES}
    return by_slug.get(request.COOKIES.get("post_style", ""), next(iter(STYLES)))
