"""The HTTP service and its page."""

from nosolink.server.app import create_app

__all__ = ["create_app"]
