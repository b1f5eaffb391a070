"""Why it works this way: the comparisons of `guards replay`, run live."""

from django.http import HttpResponse

from guards.authoring import CONFLICTING_HISTORY, compare_with_shortcuts, latest_first
from guards.ledger import reduce
from harborconsole.console.pages import Request, page, show
from harborconsole.staff.permissions import Can

_AS_DELIVERED = "".join(map(str, range(len(CONFLICTING_HISTORY))))


def _swapped(order: str, first: int) -> str:
    return order[:first] + order[first + 1] + order[first] + order[first + 2 :] if 0 <= first < len(order) - 1 else ""


@page(Can.VIEW)
def why(request: Request) -> HttpResponse:
    asked = request.GET.get("order", "")
    order = asked if "".join(sorted(asked)) == _AS_DELIVERED else _AS_DELIVERED
    observations = [CONFLICTING_HISTORY[int(digit)] for digit in order]
    kept = latest_first(observations)
    context = {
        "results": compare_with_shortcuts,
        "rows": [
            {
                "id": order[place],
                "observation": one,
                "dropped": one not in kept,
                "up": _swapped(order, place - 1),
                "down": _swapped(order, place),
            }
            for place, one in enumerate(observations)
        ],
        "product_notices": bool(reduce(observations).conflicts),
        "faulty_notices": bool(reduce(kept).conflicts),
    }
    return show(request, "studio/why.html", context, partial="order")
