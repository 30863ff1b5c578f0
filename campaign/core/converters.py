"""The kinds of id that an address can hold."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter

from campaign.models.fields import REF_LENGTH


class RefConverter(StringConverter):
    regex = f"[0-9a-f]{{{REF_LENGTH}}}"


class CountedConverter(StringConverter):
    regex = f"hp|xp|ac|[pgesc]p|{RefConverter.regex}"


class IdConverter(IntConverter):
    regex = "[0-9]{1,15}"


register_converter(RefConverter, "ref")
register_converter(CountedConverter, "counted")
register_converter(IdConverter, "id")
