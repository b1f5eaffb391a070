from typing import Annotated, Literal

from pydantic import BaseModel, Field

from guards.ledger import MAX_REVISION
from harborconsole.records.inputs import Code, Name, Number, Time


class ObservationIn(BaseModel):
    account: Number
    policy_number: Number
    source: Literal["payment", "invoice", "policy"]
    subject: Name
    revision: Annotated[int, Field(strict=True, ge=0, le=MAX_REVISION)]
    state: Code
    observed_at: Time
