"""A tool is its arguments, and what it does with them. Its docstring is what a model is told."""

from abc import abstractmethod
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, StringConstraints

from harborconsole.conversations.models import Conversation
from harborconsole.conversations.rules import InForce
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.records.status import refusal
from harborconsole.reviews.models import Queue
from harborconsole.reviews.problems import due_hours

Receipt = dict[str, Any]
# Whatever a customer typed: a number that names nothing is a refusal, not an error.
Asked = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1, max_length=80)]


@dataclass(frozen=True, slots=True)
class ToolContext:
    conversation: Conversation
    account: Account
    rules: InForce
    now: datetime

    def policy(self, number: str) -> Policy | None:
        return Policy.objects.select_related("account", "current").filter(account=self.account, number=number).first()

    def claim(self, number: str) -> Claim | None:
        return (
            Claim.objects.select_related("account", "current", "decision", "policy")
            .filter(account=self.account, number=number)
            .first()
        )


class Tool(BaseModel):
    calls_out: ClassVar[bool] = False
    # The arguments that hold the customer's own words.
    prose: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def run(self, context: ToolContext) -> Receipt: ...


def not_on_account(**asked: str) -> Receipt:
    """The same receipt whether the number is unknown or is another customer's."""
    return refusal("wrong_policy_subject", **asked)


def promised_within() -> str:
    """What customers are promised is the due time that the desk works to."""
    hours = due_hours(Queue.REQUESTS)
    return f"within {hours} hour{'s' * (hours != 1)}"
