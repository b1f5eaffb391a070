"""What the guard makes of an answer while it is typed."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from harborconsole.console.pages import Request, page
from harborconsole.conversations import answers
from harborconsole.reviews.models import Item
from harborconsole.staff.permissions import Can
from harborconsole.studio.versions import live_rules


@page(Can.WORK)
@require_POST
def read_answer(request: Request, pk: int) -> HttpResponse:
    item = get_object_or_404(Item, pk=pk, conversation__isnull=False)
    text = request.POST.get("text", "").strip()[: answers.MAX_CHARACTERS]
    verdict = answers.verdict_on(text, item=item, rules=live_rules(), now=timezone.now()) if text else None
    return render(request, "items/warning.html", {"verdict": verdict})
