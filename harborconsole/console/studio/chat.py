"""Try it as a customer."""

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from harborconsole.console.forms import line
from harborconsole.console.pages import Request, page, posted, show, status_of, submitted
from harborconsole.console.studio.chat_forms import MOVES, CallTool, Reply
from harborconsole.conversations import transcript
from harborconsole.conversations.models import Conversation
from harborconsole.conversations.tools import TOOLS
from harborconsole.intake.models import Draft, Upload
from harborconsole.records.models import Account, Claim, Policy
from harborconsole.staff.permissions import Can
from harborconsole.studio import sandbox
from harborconsole.studio.versions import rules_of, working_version


class StartForm(forms.Form):
    account = line("Or an account number", max_length=80)


@page(Can.DESIGN)
def start(request: Request) -> HttpResponse:
    form, opened = StartForm(posted(request)), list[Conversation]()
    if submitted(
        form,
        lambda data: opened.append(
            sandbox.open_sandbox(account=transcript.account_named(data["account"].upper()), now=timezone.now())
        ),
    ):
        return redirect("chat", opened[0].pk)
    accounts = Account.objects.filter(sandbox=False).order_by("pk").prefetch_related("policy_set", "claim_set")[:9]
    return show(request, "studio/chat_start.html", {"form": form, "accounts": accounts}, status=status_of(form))


@page(Can.DESIGN)
def chat(request: Request, pk: int) -> HttpResponse:
    conversation, version = get_object_or_404(Conversation, pk=pk, sandbox=True), working_version()
    account, picked = sandbox.account_of(conversation), request.POST.get("pick")
    # The tools are picked from within the reply's form, so that a typed reply comes along. It is not sent.
    pressed = None if picked else request.POST.get("move")
    moves = {
        name: form(conversation, *((request.POST, request.FILES) if name == pressed else ()))
        for name, form in MOVES.items()
    }
    draft = Draft.objects.filter(conversation_id=pk).order_by("pk").last()
    moves[Reply.name].initial = {"reply": request.POST.get("reply")}
    asked = picked or request.GET.get("tool", "")
    tool = asked if asked in TOOLS else "get_claim_status"
    if isinstance(call := moves[CallTool.name], CallTool):
        call.use(tool, {"draft_id": draft, "reference": draft})
    if pressed in moves and submitted(moves[pressed], lambda _: moves[pressed].perform(rules_of(version))):
        return redirect(request.get_full_path())
    attached = list(Upload.objects.filter(conversation_id=pk))
    context = {
        "conversation": conversation,
        "account": account,
        "version": version,
        "transcript": transcript.transcript_of(conversation),
        "moves": moves,
        "refused": moves.get(pressed or ""),
        "tool": tool,
        "address": f"{request.path}?tool={tool}",
        "tool_help": TOOLS[tool].__doc__,
        "tools": list(TOOLS),
        "policies": Policy.objects.filter(account=account),
        "claims": Claim.objects.filter(account=account),
        "draft": draft,
        "read_back": sandbox.unanswered_read_back(conversation),
        "unanswered": sandbox.unanswered_message(conversation),
        "uploads": attached,
        "scanning": any(upload.due_at for upload in attached),
        "live": bool(settings.MODEL_URL),
    }
    return show(
        request,
        "studio/chat.html",
        context,
        partial="files" if request.htmx.target == "files" else "chat",
        status=status_of(*moves.values()),
    )
