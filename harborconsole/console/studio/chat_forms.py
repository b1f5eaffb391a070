"""What the customer and the assistant can do in the chat pane. Each `perform` makes one call."""

from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.utils import timezone

from guards import MAX_REPLY_CHARACTERS
from guards.phrasing import spoken
from harborconsole.console.drafts import UploadForm
from harborconsole.console.forms import line
from harborconsole.conversations import customer, tools, turns
from harborconsole.conversations.models import Conversation
from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import RefusedError
from harborconsole.intake import scanning, uploads
from harborconsole.intake.models import LossType, Scanner, Upload
from harborconsole.studio import live_model, sandbox


class Move(forms.Form):
    name: ClassVar[str]

    def __init__(self, conversation: Conversation, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, auto_id=f"{self.name}-%s")
        self.conversation = conversation

    def perform(self, rules: InForce) -> None:
        raise NotImplementedError

    def let_the_model_answer(self, rules: InForce) -> None:
        if settings.MODEL_URL and self.data.get("live"):
            live_model.respond(conversation=self.conversation, rules=rules, clock=timezone.now)


class Say(Move):
    name = "say"
    text = line("Your message, as the customer", max_length=2000)

    def perform(self, rules: InForce) -> None:
        text, waiting = self.cleaned_data["text"], sandbox.unanswered_message(self.conversation)
        # The same words again, before any reply, are a second try and no second message.
        if waiting is None or waiting.text != text:
            sandbox.hear(conversation=self.conversation, text=text, now=timezone.now())
        self.let_the_model_answer(rules)


class AskModel(Move):
    name = "ask_model"

    def perform(self, rules: InForce) -> None:
        if sandbox.unanswered_message(self.conversation):
            self.let_the_model_answer(rules)


class Send(UploadForm, Move):
    name = "send"
    hold = forms.BooleanField(label="Keep it scanning until I end the scan", required=False)

    def perform(self, rules: InForce) -> None:
        data, now = self.cleaned_data, timezone.now()
        # No real external scanner hears of a sandbox's files, so the designer plays that part.
        scanner = Scanner.EXTERNAL if data["hold"] else ""
        upload = uploads.store_file(
            file=data["file"],
            satisfies=data["satisfies"].key,
            account=sandbox.account_of(self.conversation),
            scanner=scanner,
            now=now,
        )
        customer.receive_upload(name=self.conversation.name, upload=upload, now=now)
        sandbox.hear(conversation=self.conversation, text=f"[attached: {upload}]", now=now)


class EndScan(Move):
    name = "end_scan"
    file_id = forms.CharField()
    result = forms.ChoiceField(choices=[("clean", "clean"), ("infected", "infected")])

    def perform(self, rules: InForce) -> None:
        for upload in Upload.objects.filter(conversation_id=self.conversation.pk, file_id=self.cleaned_data["file_id"]):
            scanning.take_result(upload=upload, result=self.cleaned_data["result"], now=timezone.now())


class Confirm(Move):
    name = "confirm"
    draft_tag = forms.CharField()
    confirmed = forms.BooleanField(required=False)

    def perform(self, rules: InForce) -> None:
        data, now = self.cleaned_data, timezone.now()
        customer.confirm(name=self.conversation.name, sandbox=True, **data, now=now)
        sandbox.hear(
            conversation=self.conversation,
            text="Yes, that's accurate." if data["confirmed"] else "No, that's not right.",
            now=now,
        )
        self.let_the_model_answer(rules)


class Reply(Move):
    name = "reply"
    reply = line("Your reply, as the assistant", max_length=MAX_REPLY_CHARACTERS)

    def perform(self, rules: InForce) -> None:
        attempt = turns.Attempt(conversation=self.conversation.name, reply=self.cleaned_data["reply"], sandbox=True)
        turns.take_turn(attempt, rules=rules, now=timezone.now())


class CallTool(Move):
    """Its fields are the tool's own arguments."""

    name = "call"
    _SUGGESTED = {"policy_number": "policies", "claim_number": "claims"}

    def use(self, tool: str, initial: dict[str, object]) -> None:
        self.tool, self.initial = tool, initial
        for name, argument in tools.TOOLS[tool].model_fields.items():
            field: forms.Field = line(spoken(name).capitalize(), required=argument.is_required())
            if name == "loss_type":
                field = forms.ChoiceField(choices=[("", "Choose"), *LossType.choices], required=argument.is_required())
            elif name == "loss_date":
                field.widget = forms.DateInput({"type": "date"})
            elif name in self._SUGGESTED:
                field.widget.attrs["list"] = self._SUGGESTED[name]
            self.fields[name] = field

    def perform(self, rules: InForce) -> None:
        arguments = {
            name: value.split(",") if name == "exclude" else value for name, value in self.cleaned_data.items() if value
        }
        account = sandbox.account_of(self.conversation)
        try:
            tools.call_tool(
                conversation=self.conversation.name,
                account=account,
                name=self.tool,
                arguments=arguments,
                rules=rules,
                now=timezone.now(),
            )
        except RefusedError as error:
            raise RefusedError(error.field.removeprefix("arguments."), error.message) from error


MOVES: dict[str, type[Move]] = {form.name: form for form in (Say, AskModel, Send, EndScan, Confirm, Reply, CallTool)}
