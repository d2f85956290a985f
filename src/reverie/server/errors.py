"""Every refusal is a `Problem`, which never repeats the request's text."""

from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from reverie.errors import InputError, NotFoundError, ReverieError, told_remotely
from reverie.language.text import storable


class RefusedError(ReverieError):
    def __init__(self, status: HTTPStatus, detail: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.headers = headers


def response_to(error: Exception) -> JSONResponse:
    detail, headers = str(error), None
    match error:
        case RefusedError():
            status, headers = error.status, error.headers
        case RequestValidationError():
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))[:100]
            remedy = (
                "send a JSON object, as Content-Type application/json" if place == "body" else "see /docs"
            )
            detail = f"The request's {place} is not valid ({fault['msg']}): {remedy}."
            status = HTTPStatus.UNPROCESSABLE_ENTITY
        case NotFoundError():
            status = HTTPStatus.NOT_FOUND
        case InputError():
            status = HTTPStatus.BAD_REQUEST
        case ReverieError():
            status, detail = HTTPStatus.SERVICE_UNAVAILABLE, told_remotely(error)
        case _:
            status, detail = HTTPStatus.INTERNAL_SERVER_ERROR, "Reverie failed: see the server's log."
    return JSONResponse({"detail": storable(detail)}, status, headers)


async def handle(_: Request, error: Exception) -> JSONResponse:
    return response_to(error)
