"""MLflow's server on a SQLite store, whose local artifact paths it shows as its own URIs.

A client that is given a file:// location writes to its own disk, and uploads nothing.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from mlflow.server.fastapi_app import create_fastapi_app
from starlette.requests import Request
from starlette.responses import Response

from geoexp.storage.tracking.store import get_artifact_root


def create_app() -> Any:
    """The `mlflow.app` entry point named geoexp."""
    app = create_fastapi_app()
    if (root := get_artifact_root()) is None:
        return app
    location = re.compile(
        rb'("artifact_(?:uri|location)": ?")' + re.escape(root.as_uri().encode()) + rb'(?:/|(?="))'
    )

    @app.middleware("http")
    async def proxy_artifact_locations(
        request: Request, call_next: Callable[[Request], Awaitable[Any]]
    ) -> Any:
        response = await call_next(request)
        if not re.search(r"/mlflow/(runs|experiments|logged-models)\b", request.url.path):
            return response
        if "/artifacts/" in request.url.path:
            return response
        body = b"".join([chunk async for chunk in response.body_iterator])
        del response.headers["content-length"]
        body = location.sub(rb"\1mlflow-artifacts:/", body)
        return Response(body, response.status_code, response.headers)

    return app
