"""Checks requests against Discord's OpenAPI description, where a copy lies beside the repository."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

SPEC = Path(__file__).parents[4] / "shared/specs/discord/openapi.json"


def violations(calls):
    """What is wrong with each (method, path, body)."""
    return [
        fault for method, path, body in calls for fault in _faults(method, _generic(path), json.dumps(body))
    ]


@cache
def _spec():
    return json.loads(SPEC.read_text(encoding="utf-8"))


def _generic(path):
    return re.sub(r"\d{6,}", "1", path)


@cache
def _faults(method, path, body):
    routes = sorted(_spec()["paths"], key=lambda route: route.count("{"))
    route = next((route for route in routes if re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), path)), None)
    operation = _spec()["paths"].get(route, {}).get(method.lower())
    if operation is None:
        return [f"{method} {path} is not in the API"]
    if body == "null":
        return []
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    validator = Draft202012Validator({**schema, "components": _spec()["components"]})
    payload = json.loads(body, parse_int=lambda digits: digits if len(digits) > 15 else int(digits))  # ids
    return [f"{method} {route}: {error.message[:300]}" for error in validator.iter_errors(payload)]
