from typing import Annotated, Any

from django.http import HttpRequest
from django.utils import timezone
from ninja import Router
from pydantic import BaseModel, Field

from guards.ledger import Outcome
from harborconsole.api.auth import Key, key_of
from harborconsole.api.base import post
from harborconsole.api.idempotency import once
from harborconsole.billing.inputs import ObservationIn
from harborconsole.billing.observations import take_observations
from harborconsole.core.batches import RowsRefusedError
from harborconsole.core.errors import RefusedError
from harborconsole.staff.models import Scope

router = Router(auth=Key(Scope.BILLING))

MAX_BATCH = 5_000


class BatchIn(BaseModel):
    observations: Annotated[list[ObservationIn], Field(max_length=MAX_BATCH)]


class ObservationOut(BaseModel):
    outcome: Outcome


class BatchOut(BaseModel):
    outcomes: list[Outcome]


@post(router, "/billing/observations", ObservationOut)
def take_observation(request: HttpRequest, body: ObservationIn) -> Any:
    return once(request, lambda: {"outcome": take_observations([body], by=key_of(request), now=timezone.now())[0]})


@post(router, "/billing/observations/batch", BatchOut)
def take_batch(request: HttpRequest, body: BatchIn) -> Any:
    """In order, and all or nothing."""
    try:
        return once(
            request, lambda: {"outcomes": take_observations(body.observations, by=key_of(request), now=timezone.now())}
        )
    except RowsRefusedError as error:
        raise RefusedError(f"observations.{next(iter(error.problems))}.{error.field}", error.message) from error
