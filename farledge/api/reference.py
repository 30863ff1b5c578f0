"""The OpenAPI description as a page that needs no script."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from campaign.log.chain import Json


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(dict.fromkeys(map(_type, options)))
    if "enum" in schema:
        return " | ".join(schema["enum"])
    return f"list of {_type(schema['items'])}" if "items" in schema else schema.get("type", "any")


def _carried(message: Json) -> str:
    return _type(message["content"]["application/json"]["schema"]) if message else ""


def _route(method: str, path: str, operation: Json) -> Json:
    status, response = next(iter(operation["responses"].items()))
    query = [
        each["name"] + (" (required)" if each["required"] else "")
        for each in operation.get("parameters", ())
        if each["in"] == "query"
    ]
    takes, gives = _carried(operation.get("requestBody", {})), _carried(response)
    return {
        **operation,
        "method": method,
        "steps": path.split("/")[1:],
        "query": query,
        "takes": takes,
        "gives": gives,
        "status": status,
    }


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        routes = [
            _route(method, path, operation)
            for path, operations in schema["paths"].items()
            for method, operation in operations.items()
        ]
        shapes = {
            title: [
                (
                    name,
                    _type(field),
                    name in shape.get("required", ()),
                    field.get("description", ""),
                )
                for name, field in shape.get("properties", {}).items()
            ]
            or [("", _type(shape), True, "")]
            for title, shape in sorted(schema["components"]["schemas"].items())
        }
        context = {"info": schema["info"], "routes": routes, "shapes": shapes}
        return render(request, "farledge/api/reference.html", context)
