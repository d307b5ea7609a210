"""The one path from a call to its answer: authorise, load, digest, deliver. And the work in between."""

from bot.service.inbox import Service
from bot.service.opening import open_service

__all__ = ["Service", "open_service"]
